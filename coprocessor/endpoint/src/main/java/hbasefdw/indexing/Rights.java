package hbasefdw.indexing;

import hbasefdw.index.Index;
import hbasefdw.source.ScanRights;
import java.io.IOException;
import java.util.Optional;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.ipc.RpcServer;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.regionserver.Region;
import org.apache.hadoop.hbase.security.AccessDeniedException;
import org.apache.hadoop.hbase.security.Superusers;
import org.apache.hadoop.hbase.security.User;
import org.apache.hadoop.hbase.security.access.Permission.Action;
import org.apache.hadoop.hbase.security.visibility.VisibilityController;

/** What the current call may do with an index. Entries carry no permissions and no labels. */
final class Rights {
  private Rights() {}

  static boolean maySeeAllOf(Index index, Region region) throws IOException {
    return ScanRights.areUnrestricted(region, StoredRows.withFamilies(new Scan(), region, index));
  }

  static void requireAdministrator(ServerLink link, TableName table) throws IOException {
    Optional<User> caller = RpcServer.getRequestUser();
    if (caller.isPresent()) {
      link.server()
          .getAccessChecker()
          .requirePermission(
              caller.get(),
              "hbase_fdw index",
              table,
              null,
              null,
              null,
              Action.ADMIN,
              Action.CREATE);
    }
  }

  /** Labels are on for all regions or for none. */
  static boolean labelsMayHideCells(Region region) {
    return !isSuperuser()
        && ((HRegion) region).getCoprocessorHost().findCoprocessor(VisibilityController.class)
            != null;
  }

  static void requireSuperuser() throws AccessDeniedException {
    if (!isSuperuser()) {
      throw new AccessDeniedException("Only region servers and superusers may use index entries");
    }
  }

  /** Region servers are, and a call within one has no caller. */
  private static boolean isSuperuser() {
    return RpcServer.getRequestUser().map(Superusers::isSuperUser).orElse(true);
  }
}
