package hbasefdw.source;

import hbasefdw.page.CellAddress;
import hbasefdw.page.RawBatch;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.client.Result;

/** Reads rows through HBase's own scanner, opening one for each range. */
final class ScannerSource implements RowSource {
  private final RegionRead read;
  private final boolean reversed;
  private final Deque<Result> results = new ArrayDeque<>();

  /** On the first unread range, or null if that has not been begun. */
  private HookedScanner scanner;

  ScannerSource(RegionRead read, boolean reversed) {
    this.read = read;
    this.reversed = reversed;
  }

  /** Adds one row to the batch, if it exists. */
  static void appendRow(RegionRead read, byte[] row, RawBatch batch) throws IOException {
    try (ScannerSource source = new ScannerSource(read, false)) {
      source.scanner = read.openScanner(RowRange.ofRow(row), false);
      if (source.peek(1) != null) {
        source.appendNextRow(batch, 1);
      }
    }
  }

  @Override
  public UnreadRanges fill(RawBatch batch, int maxRows, UnreadRanges unread) throws IOException {
    boolean advanced = false;
    while (!unread.isEmpty()) {
      boolean done = batch.isFull() || batch.size() >= maxRows || read.lease.isExpired();
      if (scanner == null) {
        if (advanced && done) {
          break;
        }
        scanner = read.openScanner(unread.first(), reversed);
      }
      // One more than is wanted, because only the next row shows that a row has ended.
      int lookahead = maxRows - batch.size() + 1;
      Result next = peek(lookahead);
      if (next == null) {
        close();
        unread = unread.withoutFirst();
      } else if (advanced && done) {
        return unread.from(next.getRow());
      } else {
        appendNextRow(batch, lookahead);
      }
      advanced = true;
    }
    return unread;
  }

  @Override
  public void leaveRange() throws IOException {
    results.clear();
    close();
  }

  @Override
  public int countFromScanner(int rows) {
    return rows;
  }

  @Override
  public void close() throws IOException {
    HookedScanner open = scanner;
    scanner = null;
    if (open != null) {
      open.close();
    }
  }

  private Result peek(int lookahead) throws IOException {
    while (results.isEmpty() && scanner.hasMore()) {
      read.lease.requireCaller();
      results.addAll(scanner.next(lookahead, read.lease));
      results.removeIf(Result::isEmpty);
    }
    return results.peekFirst();
  }

  private void appendNextRow(RawBatch batch, int lookahead) throws IOException {
    byte[] row = results.getFirst().getRow();
    batch.beginRow(row, 0, row.length);
    do {
      copyCells(results.removeFirst(), batch);
    } while (peek(lookahead) != null && Arrays.equals(results.getFirst().getRow(), row));
  }

  private void copyCells(Result part, RawBatch batch) {
    for (int slot = 0; slot < read.cells.size(); slot++) {
      CellAddress address = read.cells.get(slot);
      Cell cell = part.getColumnLatestCell(address.family(), address.qualifier());
      if (cell != null) {
        batch.setCell(slot, cell.getValueArray(), cell.getValueOffset(), cell.getValueLength());
      }
    }
  }
}
