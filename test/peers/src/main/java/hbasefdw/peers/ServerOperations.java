package hbasefdw.peers;

import com.sun.tools.attach.AttachNotSupportedException;
import com.sun.tools.attach.VirtualMachine;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import javax.management.JMException;
import javax.management.MBeanServerConnection;
import javax.management.ObjectName;
import javax.management.remote.JMXConnector;
import javax.management.remote.JMXConnectorFactory;
import javax.management.remote.JMXServiceURL;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.RegionMetrics;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.quotas.QuotaSettingsFactory;
import org.apache.hadoop.hbase.quotas.ThrottleType;

/** What an operator does to servers, and sees of them. */
final class ServerOperations {
  private record Throttle(String table, ThrottleType kind, long limit) {}

  private record Metric(String pid, String bean, String attribute) {}

  private record Upload(String file, String url) {}

  private final Admin admin;

  ServerOperations(Admin admin) {
    this.admin = admin;
  }

  void register(JsonLines lines) {
    lines.command("reload_settings", Object.class, none -> admin.updateConfiguration());
    lines.command("throttle", Throttle.class, this::throttle);
    lines.command("upload", Upload.class, this::upload);
    lines.query("file_references", OnTable.class, on -> fileReferences(on.name()));
    lines.query("metric", Metric.class, ServerOperations::read);
  }

  private void throttle(Throttle throttle) throws IOException {
    TableName table = TableName.valueOf(throttle.table());
    admin.setQuota(
        QuotaSettingsFactory.throttleTable(
            table, throttle.kind(), throttle.limit(), TimeUnit.SECONDS));
  }

  private void upload(Upload upload) throws IOException {
    var target = new Path(upload.url());
    target
        .getFileSystem(admin.getConfiguration())
        .copyFromLocalFile(new Path("file://" + upload.file()), target);
  }

  private int fileReferences(TableName table) throws IOException {
    int references = 0;
    for (ServerName server : admin.getRegionServers()) {
      for (RegionMetrics region : admin.getRegionMetrics(server, table)) {
        references += region.getStoreRefCount();
      }
    }
    return references;
  }

  @SuppressWarnings("BanJNDI") // The address is that of the test's own server.
  private static Object read(Metric metric)
      throws IOException, JMException, AttachNotSupportedException {
    VirtualMachine server = VirtualMachine.attach(metric.pid());
    try (JMXConnector connector =
        JMXConnectorFactory.connect(new JMXServiceURL(server.startLocalManagementAgent()))) {
      MBeanServerConnection beans = connector.getMBeanServerConnection();
      ObjectName bean = beans.queryNames(new ObjectName(metric.bean()), null).iterator().next();
      return beans.getAttribute(bean, metric.attribute());
    } finally {
      server.detach();
    }
  }
}
