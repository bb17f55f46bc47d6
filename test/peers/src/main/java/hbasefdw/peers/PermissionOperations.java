package hbasefdw.peers;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.security.access.Permission;
import org.apache.hadoop.hbase.security.access.UserPermission;
import org.apache.hadoop.hbase.security.visibility.VisibilityClient;

/**
 * Grants and revokes AccessController's rights, named by the shell's letters (RWXCA), and
 * visibility labels.
 */
@SuppressWarnings("ArrayRecordComponent") // These records are never compared.
final class PermissionOperations {
  private record Rights(
      String user, String actions, String table, byte[] family, byte[] qualifier) {
    UserPermission toPermission() {
      Permission.Builder scope =
          table == null
              ? Permission.newBuilder()
              : Permission.newBuilder(TableName.valueOf(table))
                  .withFamily(family)
                  .withQualifier(qualifier);
      return new UserPermission(user, scope.withActionCodes(actions.getBytes(US_ASCII)).build());
    }
  }

  private record Labels(String user, String[] labels, boolean areGiven) {}

  private final Admin admin;

  PermissionOperations(Admin admin) {
    this.admin = admin;
  }

  void register(JsonLines lines) {
    lines.command("grant", Rights.class, rights -> admin.grant(rights.toPermission(), false));
    lines.command("revoke", Rights.class, rights -> admin.revoke(rights.toPermission()));
    lines.command("set_labels", Labels.class, this::setLabels);
  }

  private void setLabels(Labels change) throws IOException {
    Connection connection = admin.getConnection();
    try {
      VisibilityClient.addLabels(connection, change.labels());
      if (change.areGiven()) {
        VisibilityClient.setAuths(connection, change.labels(), change.user());
      } else {
        VisibilityClient.clearAuths(connection, change.labels(), change.user());
      }
    } catch (Throwable e) {
      throw new IOException(e);
    }
  }
}
