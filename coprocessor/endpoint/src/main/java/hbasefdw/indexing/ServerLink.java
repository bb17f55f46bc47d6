package hbasefdw.indexing;

import java.io.Closeable;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessorEnvironment;
import org.apache.hadoop.hbase.regionserver.RegionServerServices;

/**
 * A region's share in the connection by which its server reaches other regions, with its own
 * rights. The server's usual one would keep a handler waiting for many minutes.
 */
final class ServerLink implements Closeable {
  /**
   * Writes and reads of entries have this priority, and make no further call. So they are served by
   * another pool of handlers than the one that waits for them. In a batch, only Puts keep it.
   */
  static final int PRIORITY = HConstants.HIGH_QOS;

  static final int TIMEOUT_MILLIS = 5000;

  private static final Object LOCK = new Object();
  private static Connection connection;
  private static int shares;

  private final RegionCoprocessorEnvironment environment;
  private boolean hasShare;
  private boolean isClosed;

  ServerLink(RegionCoprocessorEnvironment environment) {
    this.environment = environment;
  }

  RegionServerServices server() {
    return (RegionServerServices) environment.getOnlineRegions();
  }

  Table table(TableName name) throws IOException {
    return connection().getTable(name);
  }

  /** Whether waiting for the table is of no use. */
  boolean isDroppedOrDisabled(TableName name) {
    try (Admin admin = connection().getAdmin()) {
      return !admin.tableExists(name) || admin.isTableDisabled(name);
    } catch (IOException e) {
      return false; // hbase:meta may be on the same dead server.
    }
  }

  private Connection connection() throws IOException {
    synchronized (LOCK) {
      if (isClosed) {
        throw new IOException("The region has closed");
      }
      if (connection == null) {
        connection = environment.createConnection(impatient(server().getConfiguration()));
      }
      if (!hasShare) {
        hasShare = true;
        shares++;
      }
      return connection;
    }
  }

  private static Configuration impatient(Configuration server) {
    Configuration settings = new Configuration(server);
    settings.setInt(HConstants.HBASE_CLIENT_RETRIES_NUMBER, 4);
    settings.setInt(HConstants.HBASE_CLIENT_SERVERSIDE_RETRIES_MULTIPLIER, 1);
    settings.setInt(HConstants.HBASE_CLIENT_PAUSE, 100);
    for (String timeout :
        new String[] {
          HConstants.HBASE_RPC_TIMEOUT_KEY,
          HConstants.HBASE_RPC_READ_TIMEOUT_KEY,
          HConstants.HBASE_RPC_WRITE_TIMEOUT_KEY,
          HConstants.HBASE_CLIENT_OPERATION_TIMEOUT,
          HConstants.HBASE_CLIENT_META_OPERATION_TIMEOUT,
          HConstants.HBASE_CLIENT_SCANNER_TIMEOUT_PERIOD
        }) {
      settings.setInt(timeout, TIMEOUT_MILLIS);
    }
    return settings;
  }

  @Override
  public void close() throws IOException {
    Connection unused = null;
    synchronized (LOCK) {
      if (!isClosed && hasShare && --shares == 0) {
        unused = connection;
        connection = null;
      }
      isClosed = true;
    }
    if (unused != null) {
      unused.close();
    }
  }
}
