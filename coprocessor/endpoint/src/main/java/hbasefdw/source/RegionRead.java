package hbasefdw.source;

import hbasefdw.page.CellAddress;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.regionserver.HRegion;

/** What every source of one page reads, and on what terms. */
final class RegionRead {
  final HRegion region;
  final RegionLease lease;

  /** Read whole, since a row exists if it has any visible cell in any of them. */
  final Collection<byte[]> families;

  /** In the order of the batch's slots. */
  final List<CellAddress> cells;

  final boolean cacheBlocks;

  RegionRead(
      HRegion region,
      RegionLease lease,
      Collection<byte[]> families,
      List<CellAddress> cells,
      boolean cacheBlocks) {
    this.region = region;
    this.lease = lease;
    this.families = families;
    this.cells = cells;
    this.cacheBlocks = cacheBlocks;
  }

  Scan scan(RowRange range, boolean reversed) {
    Scan scan = range.toScan(reversed).setCacheBlocks(cacheBlocks);
    families.forEach(scan::addFamily);
    return scan;
  }

  HookedScanner openScanner(RowRange range, boolean reversed) throws IOException {
    return new HookedScanner(region, scan(range, reversed));
  }
}
