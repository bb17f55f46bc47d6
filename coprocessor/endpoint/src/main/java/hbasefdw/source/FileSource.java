package hbasefdw.source;

import hbasefdw.page.RawBatch;
import hbasefdw.page.ScannerReason;
import hbasefdw.source.hfile.FileBlocks;
import hbasefdw.source.hfile.MemstoreCells;
import hbasefdw.source.hfile.PinnedStore;
import hbasefdw.source.hfile.PrivateApi;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.apache.hadoop.hbase.NotServingRegionException;
import org.apache.hadoop.hbase.client.Scan;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The file reader: rows from the stores' data blocks and memstores, without HBase's scanner. It
 * reads forward only. Whatever goes wrong in it, the scanner gets the next try.
 */
final class FileSource implements RowSource {
  private static final Logger LOG = LoggerFactory.getLogger(FileSource.class);

  // A scanner for one row costs about as much as thirty rows of a long scan.
  private static final int ROWS_PER_IRREGULAR_ROW = 32;
  private static final int IRREGULAR_ROWS_TO_JUDGE_BY = 32;

  private final RegionRead read;

  /** Never read. It has passed the security hooks, and it holds the read point. */
  private final HookedScanner anchor;

  private final List<PinnedStore> stores = new ArrayList<>();
  private final BitSet fromScanner = new BitSet();
  private RowMerger merger;
  private long rowsInEarlierBatches;
  private long irregularRows;

  FileSource(RegionRead read, RowRange span) throws IOException {
    this.read = read;
    this.anchor = read.openScanner(span, false);
  }

  @Override
  public UnreadRanges fill(RawBatch batch, int maxRows, UnreadRanges unread) throws IOException {
    try {
      if (merger == null) {
        FileReaderRules.check(read, anchor);
        merger = new RowMerger(openCursors(read.scan(unread.span(), false)), read.lease);
      }
      if (hasTooManyIrregularRows(0)) {
        throw new ScannerNeededException(ScannerReason.IRREGULAR_ROWS);
      }
      fromScanner.clear();
      UnreadRanges rest = readRows(batch, maxRows, unread);
      rowsInEarlierBatches += batch.size();
      return rest;
    } catch (ScannerNeededException | NotServingRegionException e) {
      throw e;
    } catch (LinkageError e) {
      PrivateApi.reject(e);
      throw new ScannerNeededException(ScannerReason.HBASE_VERSION, e.toString());
    } catch (IOException | RuntimeException e) {
      LOG.warn("hbase_fdw could not read the files of {}; using the scanner", read.region, e);
      throw new ScannerNeededException(ScannerReason.UNREADABLE_BLOCK, e.getClass().getName());
    }
  }

  /** Every fill starts with a seek. */
  @Override
  public void leaveRange() {}

  @Override
  public int countFromScanner(int rows) {
    return fromScanner.get(0, rows).cardinality();
  }

  @Override
  public void close() throws IOException {
    try {
      for (PinnedStore store : stores) {
        store.close();
      }
    } finally {
      anchor.close();
    }
  }

  private List<CellCursor> openCursors(Scan scan) throws IOException {
    List<CellCursor> cursors = new ArrayList<>();
    for (byte[] family : scan.getFamilies()) {
      PinnedStore store = new PinnedStore(read.region, family, scan, anchor.readPoint());
      stores.add(store);
      FamilyRow row =
          new FamilyRow(
              stores.size(),
              new WantedColumns(family, read.cells),
              anchor.readPoint(),
              store.oldestUnexpired());
      for (FileBlocks file : store.files()) {
        cursors.add(BlockCursor.open(row, file, read.lease));
      }
      for (MemstoreCells segment : store.segments()) {
        cursors.add(new MemstoreCursor(row, segment, read.lease));
      }
    }
    return cursors;
  }

  private UnreadRanges readRows(RawBatch batch, int maxRows, UnreadRanges unread)
      throws IOException {
    boolean advanced = false;
    do {
      RowRange range = unread.first();
      merger.seek(range.start);
      while (merger.hasRowBefore(range.stop)) {
        if (advanced && shouldPause(batch, maxRows)) {
          return unread.from(merger.nextRow());
        }
        if (!merger.appendRows(batch, maxRows, range.stop)) {
          rereadLastRow(batch);
        }
        advanced = true;
      }
      unread = unread.withoutFirst();
      advanced = true;
      read.lease.tick();
    } while (!unread.isEmpty() && !shouldPause(batch, maxRows));
    return unread;
  }

  private boolean shouldPause(RawBatch batch, int maxRows) {
    return batch.isFull()
        || batch.size() >= maxRows
        || read.lease.isExpired()
        || hasTooManyIrregularRows(batch.size());
  }

  private boolean hasTooManyIrregularRows(int rowsInBatch) {
    return irregularRows >= IRREGULAR_ROWS_TO_JUDGE_BY
        && irregularRows * ROWS_PER_IRREGULAR_ROW > rowsInEarlierBatches + rowsInBatch;
  }

  private void rereadLastRow(RawBatch batch) throws IOException {
    int index = batch.size() - 1;
    byte[] row = batch.key(index);
    batch.discardLastRow();
    ScannerSource.appendRow(read, row, batch);
    fromScanner.set(index, batch.size());
    irregularRows++;
  }
}
