package hbasefdw.source;

import hbasefdw.page.KeyRange;
import hbasefdw.page.PageProgress;
import hbasefdw.page.PageTask;
import hbasefdw.page.RawBatch;
import hbasefdw.page.ScannerReason;
import hbasefdw.source.hfile.BlockCaching;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import org.apache.hadoop.hbase.RegionTooBusyException;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessorEnvironment;
import org.apache.hadoop.hbase.regionserver.HRegion;

/**
 * Feeds a task one page of a region's rows: from the files where that is sure to give the scanner's
 * answer, and from the scanner otherwise.
 */
public final class PageReader {
  private final PageTask task;
  private final RegionRead read;
  private final RowRange regionKeys;
  private final RawBatch batch;
  private final Seeker seeker;

  private UnreadRanges unread;

  /** The first row that was read but that the task had no room for. */
  private byte[] refusedRow;

  private long rowsFromFiles;
  private long rowsFromScanner;
  private ScannerReason scannerReason = ScannerReason.NONE;
  private String scannerDetail = "";

  public PageReader(RegionCoprocessorEnvironment environment, PageTask task, RegionLease lease)
      throws IOException {
    HRegion region = (HRegion) environment.getRegion();
    this.task = task;
    this.regionKeys = RowRange.of(region.getRegionInfo());
    this.unread = UnreadRanges.within(regionKeys, task.ranges(), task.reversed());
    this.batch = new RawBatch(task.cells().size());
    Collection<byte[]> families =
        task.families().isEmpty()
            ? region.getTableDescriptor().getColumnFamilyNames()
            : task.families();
    // Lookups are cached, as Gets are. A scan is only if it will not push out everything else.
    boolean cacheBlocks = unread.areAllOneRow() || BlockCaching.tableFits(environment, families);
    this.read = new RegionRead(region, lease, families, task.cells(), cacheBlocks);
    this.seeker = new Seeker(task, read);
  }

  public PageProgress read() throws IOException {
    if (unread.isEmpty()) {
      return progress();
    }
    try (FileSource files = openFiles()) {
      drain(files);
      if (rowsFromScanner > 0) {
        scannerReason = ScannerReason.IRREGULAR_ROWS;
      } else if (seeker.farEndRows() > 0) {
        scannerReason = ScannerReason.REVERSED;
      }
    } catch (ScannerNeededException e) {
      scannerReason = e.reason;
      scannerDetail = e.getMessage();
      drainScanner();
    }
    return progress();
  }

  private void drainScanner() throws IOException {
    boolean mayHitHalfFile = task.reversed() && read.region.hasReferences();
    try (ScannerSource scanner = new ScannerSource(read, task.reversed())) {
      drain(scanner);
    } catch (NullPointerException e) {
      // HBase's reversed scanner throws this on a bottom half file that has only one row.
      if (mayHitHalfFile) {
        throw new RegionTooBusyException(
            "The region was just split, and cannot be read backwards until it is compacted");
      }
      throw e;
    }
  }

  private FileSource openFiles() throws IOException {
    if (!task.allowsFileReader()) {
      throw new ScannerNeededException(ScannerReason.NOT_ALLOWED);
    }
    if (task.reversed()) {
      throw new ScannerNeededException(ScannerReason.REVERSED);
    }
    return new FileSource(read, unread.span());
  }

  private void drain(RowSource source) throws IOException {
    do {
      batch.clear();
      unread = source.fill(batch, seeker.rowsWanted(), unread);
      int consumed = batch.size() == 0 ? 0 : task.accept(batch);
      int fromScanner = source.countFromScanner(consumed);
      rowsFromScanner += fromScanner;
      rowsFromFiles += consumed - fromScanner;
      if (consumed < batch.size()) {
        refusedRow = batch.key(consumed);
        return;
      }
      unread = seeker.seek(batch, source, unread);
      read.lease.tick();
    } while (!unread.isEmpty() && !task.isFull() && !read.lease.isExpired());
  }

  private PageProgress progress() {
    if (refusedRow != null) {
      return resumeAt(refusedRow, true);
    }
    if (!unread.isEmpty()) {
      return resumeAt(task.reversed() ? unread.first().stop : unread.first().start);
    }
    List<KeyRange> ranges = task.ranges();
    if (task.reversed() && RowRange.of(ranges.get(0)).startsBefore(regionKeys)) {
      return resumeAt(regionKeys.start);
    }
    if (!task.reversed() && RowRange.of(ranges.get(ranges.size() - 1)).stopsAfter(regionKeys)) {
      return resumeAt(regionKeys.stop);
    }
    return resumeAt(null, false);
  }

  /** A boundary belongs to the range above it. If it is cut short, it falls into the one below. */
  private PageProgress resumeAt(byte[] boundary) {
    byte[] row = RowRange.truncate(boundary);
    return resumeAt(row, task.reversed() == (row.length < boundary.length));
  }

  private PageProgress resumeAt(byte[] row, boolean inclusive) {
    long scanned = rowsFromScanner + seeker.farEndRows();
    return new PageProgress(row, inclusive, rowsFromFiles, scanned, scannerReason, scannerDetail);
  }
}
