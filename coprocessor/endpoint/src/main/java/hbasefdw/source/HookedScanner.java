package hbasefdw.source;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.filter.Filter;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.regionserver.RegionCoprocessorHost;
import org.apache.hadoop.hbase.regionserver.RegionScanner;
import org.apache.hadoop.hbase.regionserver.ScannerContext;
import org.apache.hadoop.hbase.regionserver.Shipper;

/**
 * A region's scanner inside the observer hooks that a client's scan runs. HBase enforces
 * permissions and labels in those hooks and nowhere else, so every read starts by opening one.
 */
final class HookedScanner implements Closeable {
  private static final int MAX_CELLS_PER_RESULT = 1024;

  /** The limits on bytes see only their references. */
  private static final int MAX_MOBS_PER_RESULT = 2;

  private static final int MAX_RESULTS = 128;
  private static final long MAX_RESULT_BYTES = 1 << 20;

  private final RegionCoprocessorHost hooks;
  private final RegionScanner inner;
  private final RegionScanner scanner;
  private final boolean filtered;
  private boolean hasMore = true;

  /** The scan must be complete: a filter set afterwards would replace the hooks' own. */
  HookedScanner(HRegion region, Scan scan) throws IOException {
    this(region, scan, true);
  }

  /** Opens one only for its hooks and its read point. It has no rows, and so reads no block. */
  static HookedScanner anchor(HRegion region, Scan scan) throws IOException {
    return new HookedScanner(region, scan, false);
  }

  private HookedScanner(HRegion region, Scan scan, boolean hasRows) throws IOException {
    hooks = region.getCoprocessorHost();
    Filter own = scan.getFilter();
    hooks.preScannerOpen(scan);
    filtered = scan.getFilter() != own;
    if (!scan.hasFilter() || !scan.getFilter().hasFilterRow()) {
      // A row may have millions of cells.
      scan.setBatch(hasMobs(region) ? MAX_MOBS_PER_RESULT : MAX_CELLS_PER_RESULT);
    }
    inner = region.getScanner(hasRows ? scan : new Scan(scan).setTimeRange(0, 0));
    try {
      scanner = hooks.postScannerOpen(scan, inner);
    } catch (IOException | RuntimeException | Error e) {
      inner.close();
      throw e;
    }
  }

  private static boolean hasMobs(HRegion region) {
    return region.getStores().stream()
        .anyMatch(store -> store.getColumnFamilyDescriptor().isMobEnabled());
  }

  /** Whether a hook has put itself between the cells and the caller. */
  boolean isRestricted() {
    return filtered || scanner != inner;
  }

  /** No flush or compaction drops a cell that is visible at this point, until the close. */
  long readPoint() {
    return inner.getMvccReadPoint();
  }

  boolean hasMore() {
    return hasMore;
  }

  /** Reads on, as one Scan call would. A wide row comes in parts. Earlier results become void. */
  List<Result> next(int wanted, RegionLease lease) throws IOException {
    ((Shipper) inner).shipped();
    int limit = Math.min(wanted, MAX_RESULTS);
    List<Result> results = new ArrayList<>();
    if (Boolean.TRUE.equals(hooks.preScannerNext(scanner, results, limit))) {
      hasMore = !results.isEmpty();
      return results;
    }
    List<Cell> cells = new ArrayList<>();
    long bytes = 0;
    boolean gaveCells;
    ScannerContext limits = StepLimits.of(inner);
    do {
      hasMore = scanner.nextRaw(cells, limits);
      gaveCells = !cells.isEmpty();
      if (gaveCells) {
        Result result = Result.create(cells);
        results.add(result);
        bytes += Result.getTotalSizeOfCells(result);
        cells.clear();
      }
      lease.tick();
      // A step that gave no row has still pinned blocks, which only the next call lets go.
    } while (hasMore
        && gaveCells
        && results.size() < limit
        && bytes < MAX_RESULT_BYTES
        && !lease.isExpired());
    hooks.postScannerNext(scanner, results, limit, true);
    return results;
  }

  @Override
  public void close() throws IOException {
    try {
      hooks.preScannerClose(scanner);
    } finally {
      scanner.close();
      hooks.postScannerClose(scanner);
    }
  }
}
