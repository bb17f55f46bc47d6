package hbasefdw.source;

import hbasefdw.page.RawBatch;
import hbasefdw.page.ScannerReason;
import java.io.IOException;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;

/**
 * The file reader: rows from the stores' data blocks and memstores, without HBase's scanner. It
 * reads forward only.
 */
final class FileSource implements RowSource {
  // A scanner for one row costs about as much as thirty rows of a long scan.
  private static final int ROWS_PER_IRREGULAR_ROW = 32;
  private static final int IRREGULAR_ROWS_TO_JUDGE_BY = 32;

  private final RegionRead read;
  private final PinnedFamilies pinned;
  private final RowRange span;
  private final BitSet fromScanner = new BitSet();
  private CursorQueue queue;
  private Merger merger;
  private long rowsInEarlierBatches;
  private long irregularRows;

  FileSource(RegionRead read, HookedScanner anchor, RowRange span) {
    this.read = read;
    this.pinned = new PinnedFamilies(read, anchor);
    this.span = span;
  }

  @Override
  public UnreadRanges fill(int maxRows, UnreadRanges unread) throws IOException {
    if (hasTooManyIrregularRows(0)) {
      throw new ScannerNeededException(ScannerReason.IRREGULAR_ROWS);
    }
    fromScanner.clear();
    UnreadRanges rest = FileFaults.leaveToScanner(read, () -> readRows(maxRows, unread));
    rowsInEarlierBatches += read.batch.size();
    return rest;
  }

  /** Takes note of regular rows that the page had from elsewhere. */
  void countRegularRows(int rows) {
    rowsInEarlierBatches += rows;
  }

  /** Every fill starts with a seek. */
  @Override
  public void leaveRange() {}

  @Override
  public int countFromScanner(int rows) {
    return fromScanner.get(0, rows).cardinality();
  }

  @Override
  public void close() {
    pinned.close();
  }

  private void open() throws IOException {
    pinned.pin(span);
    List<Visibility> families = pinned.newVisibilities();
    queue = pinned.openAllBesides(families, Collections.emptySet());
    merger =
        read.scope.isCellsLayout()
            ? new CellMerger(read, queue)
            : new RowMerger(read, queue, families);
  }

  private UnreadRanges readRows(int maxRows, UnreadRanges unread) throws IOException {
    if (merger == null) {
      open();
    }
    boolean advanced = false;
    do {
      RowRange range = unread.first();
      queue.seek(range.start);
      while (queue.hasRowBefore(range.stop)) {
        if (advanced && shouldPause(maxRows)) {
          return merger.rest(unread);
        }
        if (!merger.append(maxRows, unread)) {
          rereadLastRow();
        }
        advanced = true;
      }
      unread = unread.withoutFirst();
      advanced = true;
      read.lease.tick();
    } while (!unread.isEmpty() && !shouldPause(maxRows));
    return unread;
  }

  private boolean shouldPause(int maxRows) {
    return read.shouldPause(maxRows) || hasTooManyIrregularRows(read.batch.size());
  }

  private boolean hasTooManyIrregularRows(int rowsInBatch) {
    return irregularRows >= IRREGULAR_ROWS_TO_JUDGE_BY
        && irregularRows * ROWS_PER_IRREGULAR_ROW > rowsInEarlierBatches + rowsInBatch;
  }

  private void rereadLastRow() throws IOException {
    RawBatch batch = read.batch;
    int index = batch.size() - 1;
    byte[] row = batch.key(index);
    batch.discardLastRow();
    new RowScannerSource(read).appendRow(row);
    fromScanner.set(index, batch.size());
    irregularRows++;
  }
}
