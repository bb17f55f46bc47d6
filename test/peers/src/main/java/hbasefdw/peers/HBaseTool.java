package hbasefdw.peers;

import java.io.IOException;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;

/** HBase's own Java client, driven by JSON lines: the tests' independent witness. */
public final class HBaseTool {
  private HBaseTool() {}

  public static void main(String[] args) throws IOException {
    try (Connection connection = ConnectionFactory.createConnection();
        Admin admin = connection.getAdmin()) {
      var lines = new JsonLines();
      ValueOperations.register(lines);
      new CellOperations(connection).register(lines);
      new BusyWriters(connection).register(lines);
      new TableOperations(admin).register(lines);
      new RegionOperations(admin).register(lines);
      new StorageOperations(admin).register(lines);
      new PermissionOperations(admin).register(lines);
      lines.serve();
    }
  }
}
