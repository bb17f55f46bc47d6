package hbasefdw.peers;

import java.io.IOException;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.security.UserGroupInformation;

/** HBase's own Java client, driven by JSON lines: the tests' independent witness. */
public final class HBaseTool {
  private HBaseTool() {}

  /** Under Kerberos, the arguments are a principal and its keytab. */
  public static void main(String[] args) throws IOException {
    if (args.length > 0) {
      UserGroupInformation.loginUserFromKeytab(args[0], args[1]);
    }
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
      new ServerOperations(admin).register(lines);
      lines.serve();
    }
  }
}
