package hbasefdw.source;

import java.io.IOException;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.regionserver.Region;
import org.apache.hadoop.hbase.security.AccessDeniedException;

/** Asks a region's security hooks about the current caller. */
public final class ScanRights {
  private ScanRights() {}

  /** Whether they would let the scan see every cell. */
  public static boolean areUnrestricted(Region region, Scan scan) throws IOException {
    try (HookedScanner anchor = HookedScanner.anchor((HRegion) region, scan)) {
      return !anchor.isRestricted();
    } catch (AccessDeniedException e) {
      return false;
    }
  }
}
