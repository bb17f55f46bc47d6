package hbasefdw.peers;

import static java.nio.charset.StandardCharsets.US_ASCII;

import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.security.access.Permission;
import org.apache.hadoop.hbase.security.access.UserPermission;

/** Grants and revokes AccessController's rights, named by the shell's letters: RWXCA. */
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

  private final Admin admin;

  PermissionOperations(Admin admin) {
    this.admin = admin;
  }

  void register(JsonLines lines) {
    lines.command("grant", Rights.class, rights -> admin.grant(rights.toPermission(), false));
    lines.command("revoke", Rights.class, rights -> admin.revoke(rights.toPermission()));
  }
}
