package hbasefdw.source;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;

/** The results of HBase's scanner on the first unread range. A wide row comes in several. */
final class RangeScanner implements Closeable {
  private final RegionLease lease;
  private final SkippingFilter filter;
  private final HookedScanner scanner;
  private final Deque<Result> results = new ArrayDeque<>();

  /** The last row that the scanner has to leave before the page may end; null at first. */
  private byte[] currentRow;

  /** A filter slows a scan, so one is set only if asked for, or if time hides cells. */
  RangeScanner(RegionRead read, UnreadRanges unread, boolean filtered) throws IOException {
    lease = read.lease;
    filter = new SkippingFilter(read, unread);
    Scan scan = read.scan(unread.first(), unread.isReversed());
    if (filtered || !scan.getTimeRange().isAllTime()) {
      scan.setFilter(filter);
    }
    scanner = new HookedScanner(read.region, scan);
    if (!scanner.isRestricted()) {
      filter.skipVersions();
    }
  }

  /** See {@link SkippingFilter#skipColumns}. */
  void skipColumns() {
    filter.skipColumns();
  }

  /**
   * Returns the next result, and voids the earlier ones. Null means that the range has ended, or
   * that time ran out among rows that give nothing: see {@link #rest}.
   */
  Result peek(int lookahead) throws IOException {
    while (results.isEmpty() && scanner.hasMore() && !(lease.isExpired() && hasLeftRow())) {
      results.addAll(scanner.next(lookahead, lease));
      results.removeIf(Result::isEmpty);
    }
    return results.peekFirst();
  }

  /** Takes what {@link #peek} returned. */
  Result take() {
    Result result = results.removeFirst();
    currentRow = result.getRow();
    return result;
  }

  /** Returns what is left, after {@link #peek} has returned null. */
  UnreadRanges rest(UnreadRanges unread) {
    return scanner.hasMore() ? unread.from(filter.row()) : unread.withoutFirst();
  }

  @Override
  public void close() throws IOException {
    scanner.close();
  }

  private boolean hasLeftRow() {
    // A page must not name a row that its caller may not see.
    if (scanner.isRestricted() || filter.row() == null) {
      return false;
    }
    if (currentRow == null) {
      currentRow = filter.row();
    }
    return !Arrays.equals(filter.row(), currentRow);
  }
}
