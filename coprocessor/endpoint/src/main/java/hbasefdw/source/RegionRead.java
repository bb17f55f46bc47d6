package hbasefdw.source;

import hbasefdw.page.CellScope;
import hbasefdw.page.RangeSet;
import hbasefdw.page.RawBatch;
import hbasefdw.source.hfile.Retention;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.security.visibility.Authorizations;
import org.apache.hadoop.hbase.util.Bytes;

/** What every source of one page reads, on what terms, and into which batch. */
final class RegionRead {
  static final int NO_FAMILY = -1;

  final HRegion region;
  final RegionLease lease;
  final CellScope scope;

  /** Ascending. Read whole, since a row exists if it has any visible cell in any of them. */
  final List<byte[]> families;

  final RawBatch batch;

  /** The same batch under the cells layout, and otherwise null. */
  final CellBatch cellBatch;

  private final boolean cacheBlocks;

  /** The conditions rule out every family. A scan is still opened, for its permission checks. */
  private final boolean readsNothing;

  /** For each of the families. */
  private final UnreadCells[] wanted;

  RegionRead(HRegion region, RegionLease lease, CellScope scope, boolean cacheBlocks)
      throws IOException {
    this.region = region;
    this.lease = lease;
    this.scope = scope;
    this.cacheBlocks = cacheBlocks;
    families = families(region, scope);
    readsNothing = families.stream().noneMatch(scope::needsFamily);
    cellBatch = scope.isCellsLayout() ? new CellBatch(scope.cells()) : null;
    batch = cellBatch == null ? new RawBatch(scope.cells().size()) : cellBatch.rows;
    wanted = new UnreadCells[families.size()];
    for (int order = 0; order < wanted.length; order++) {
      wanted[order] = wantedOf(families.get(order));
    }
  }

  static List<byte[]> families(HRegion region, CellScope scope) {
    Collection<byte[]> mapped =
        scope.families().isEmpty()
            ? region.getTableDescriptor().getColumnFamilyNames()
            : scope.families();
    boolean needsAny = mapped.stream().anyMatch(scope::needsFamily);
    return mapped.stream()
        .filter(family -> !needsAny || scope.needsFamily(family))
        .sorted(Bytes.BYTES_COMPARATOR)
        .collect(Collectors.toList());
  }

  /** Returns the place of a cell's family, or NO_FAMILY if an observer has added another's. */
  int familyOf(Cell cell) {
    for (int order = 0; order < wanted.length; order++) {
      if (CellUtil.matchingFamily(cell, wanted[order].family)) {
        return order;
      }
    }
    return NO_FAMILY;
  }

  /** Returns what is wanted of a family, in a row that is known to exist and is not yet begun. */
  UnreadCells unreadCells(int family) {
    return wanted[family];
  }

  /** Whether a source that has made progress should hand over its batch. */
  boolean shouldPause(int maxRows) {
    return batch.size() >= maxRows || batch.isFull() || lease.isExpired();
  }

  boolean needsEveryColumn() {
    return Arrays.stream(wanted).allMatch(UnreadCells::hasEveryColumn);
  }

  Scan scan(RowRange range, boolean reversed) throws IOException {
    Scan scan = range.toScan(reversed).setCacheBlocks(cacheBlocks).readVersions(scope.versions());
    families.forEach(scan::addFamily);
    if (!scope.authorizations().isEmpty()) {
      scan.setAuthorizations(new Authorizations(scope.authorizations()));
    }
    return readsNothing
        ? scan.setTimeRange(0, 0)
        : scan.setTimeRange(scope.minTimestamp(), scope.timestampLimit());
  }

  private UnreadCells wantedOf(byte[] family) throws IOException {
    RangeSet qualifiers = scope.qualifiers(family);
    // HBase reports a family that is not there, once a scanner is opened.
    if (scope.versions() == 1 || region.getStore(family) == null) {
      return new UnreadCells(family, 1, true, qualifiers);
    }
    Scan scan = scan(RowRange.of(region.getRegionInfo()), false);
    Retention retention = new Retention(region, family, scan);
    int versions = Math.min(scope.versions(), retention.maxVersions());
    return new UnreadCells(family, versions, !retention.dependsOnNewerVersions(), qualifiers);
  }
}
