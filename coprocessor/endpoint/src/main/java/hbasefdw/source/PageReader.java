package hbasefdw.source;

import hbasefdw.cache.ChunkMap;
import hbasefdw.page.CellPosition;
import hbasefdw.page.ChunkTask;
import hbasefdw.page.ChunkUser;
import hbasefdw.page.KeyRange;
import hbasefdw.page.PageMemory;
import hbasefdw.page.PageProgress;
import hbasefdw.page.PageTask;
import hbasefdw.page.RawBatch;
import hbasefdw.page.ScannerReason;
import hbasefdw.page.SeriesChunks;
import hbasefdw.page.Slice;
import hbasefdw.source.hfile.BlockCaching;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.hbase.RegionTooBusyException;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessorEnvironment;
import org.apache.hadoop.hbase.regionserver.HRegion;

/**
 * Feeds a task one page of a region's rows: from the cache or the files where that is sure to give
 * the scanner's answer, and from the scanner otherwise.
 */
public final class PageReader {
  /** Beyond this, it is cheaper to read all of a slice's keys from the files. */
  private static final int MAX_REREADS = 256;

  private final RegionCoprocessorEnvironment environment;
  private final PageTask task;
  private final RegionCache regionCache;
  private final RegionRead read;
  private final RowRange regionKeys;
  private final RawBatch batch;
  private final Seeker seeker;

  private UnreadRanges unread;

  /** The first row that was read but that the task had no room for. */
  private byte[] refusedRow;

  /** How many cells or points of that row the task did take, if any. */
  private CellPosition beforeRefused;

  private long rowsFromCache;
  private long rowsFromFiles;
  private long rowsFromScanner;
  private ScannerReason scannerReason = ScannerReason.NONE;
  private String scannerDetail = "";

  public PageReader(
      RegionCoprocessorEnvironment environment,
      RegionCache regionCache,
      PageTask task,
      RegionLease lease)
      throws IOException {
    HRegion region = (HRegion) environment.getRegion();
    this.environment = environment;
    this.task = task;
    this.regionCache = regionCache;
    this.regionKeys = RowRange.of(region.getRegionInfo());
    this.unread = requestedWithin(regionKeys, task);
    List<byte[]> families = RegionRead.families(region, task.scope());
    // Lookups are cached, as Gets are. A scan is only if it will not push out everything else.
    boolean cacheBlocks = unread.areAllOneRow() || BlockCaching.tableFits(environment, families);
    this.read = new RegionRead(region, lease, task.scope(), cacheBlocks);
    this.batch = read.batch;
    this.seeker = new Seeker(task, read);
    task.stopWhen(lease::isExpired);
  }

  public PageProgress read(PageMemory memory) throws IOException {
    batch.onLargeRow(memory::holdRowOf);
    if (unread.isEmpty()) {
      return progress();
    }
    try (HookedScanner anchor = openAnchor();
        FileSource files = new FileSource(read, anchor, unread.span());
        CacheSource cache = openCache(anchor)) {
      do {
        if (cache == null) {
          readBatch(files);
        } else {
          readSliceOrBatch(cache, files);
        }
      } while (goesOn());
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

  private static UnreadRanges requestedWithin(RowRange regionKeys, PageTask task) {
    UnreadRanges unread = UnreadRanges.within(regionKeys, task.ranges(), task.reversed());
    KeyRange first = task.ranges().get(0);
    boolean resumes =
        task.resumeAfter() != null
            && !unread.isEmpty()
            && first.lowInclusive()
            && Arrays.equals(unread.first().start, first.low());
    return resumes ? unread.from(first.low(), task.resumeAfter()) : unread;
  }

  private void drainScanner() throws IOException {
    boolean mayHitHalfFile = task.reversed() && read.region.hasReferences();
    try (ScannerSource scanner = ScannerSource.open(read)) {
      do {
        readBatch(scanner);
      } while (goesOn());
    } catch (NullPointerException e) {
      // HBase's reversed scanner throws this on a bottom half file that has only one row.
      if (mayHitHalfFile) {
        throw new RegionTooBusyException(
            "The region was just split, and cannot be read backwards until it is compacted");
      }
      throw e;
    }
  }

  /** It is never read. It passes the security hooks, and holds the read point. */
  private HookedScanner openAnchor() throws IOException {
    if (!task.allowsFileReader()) {
      throw new ScannerNeededException(ScannerReason.NOT_ALLOWED);
    }
    if (Switch.FILE_READER.isOff(environment)) {
      throw new ScannerNeededException(ScannerReason.SWITCHED_OFF, Switch.FILE_READER.setting);
    }
    if (task.reversed()) {
      throw new ScannerNeededException(ScannerReason.REVERSED);
    }
    return HookedScanner.anchor(read.region, read.scan(unread.span(), false));
  }

  /** Returns null if the page has no use for it. */
  private CacheSource openCache(HookedScanner anchor) {
    if (Switch.COLUMN_CACHE.isOff(environment)) {
      regionCache.clear();
      return null;
    }
    ChunkUser user = unread.areAllOneRow() ? null : task.newChunkUser();
    ChunkMap chunks = user == null ? null : regionCache.chunksOf(read.families);
    return chunks == null ? null : new CacheSource(task, user, read, anchor, chunks);
  }

  private boolean goesOn() throws IOException {
    read.lease.tick();
    return refusedRow == null && !unread.isEmpty() && !task.isFull() && !read.lease.isExpired();
  }

  /** Returns whether it ended with a seek. */
  private boolean readBatch(RowSource source) throws IOException {
    UnreadRanges rest = feed(source, seeker.rowsWanted(), unread);
    unread = refusedRow == null ? seeker.seek(batch, source, rest) : rest;
    return unread != rest;
  }

  private void readSliceOrBatch(CacheSource cache, FileSource files) throws IOException {
    UnreadRanges before = unread;
    long rowsBefore = rowsFromCache + rowsFromFiles + rowsFromScanner;
    RowRange keys = cache.fill(seeker.rowsWanted(), unread.first());
    boolean isConsumed = keys != null && consumeSlice(cache, files, keys);
    boolean hasSought = isConsumed ? seekAfter(cache.user.slice()) : readBatch(files);
    cache.countRun(
        (int) (rowsFromCache + rowsFromFiles + rowsFromScanner - rowsBefore),
        hasSought || !unread.isInSameRange(before));
  }

  /** Returns false, having consumed nothing, if the keys are better read from the files. */
  private boolean consumeSlice(CacheSource cache, FileSource files, RowRange keys)
      throws IOException {
    if (cache.user instanceof SeriesChunks) {
      return consumeSeries(cache, files, keys);
    }
    ChunkTask chunkTask = (ChunkTask) cache.user;
    Slice slice = chunkTask.slice();
    if (!chunkTask.offer()) {
      List<byte[]> rereads = slice.rereads();
      if (rereads.size() > MAX_REREADS) {
        return false;
      }
      UnreadRanges rest = feed(files, MAX_REREADS, UnreadRanges.ofRows(rereads));
      if (refusedRow == null && !rest.isEmpty()) {
        refusedRow = rest.first().start;
      }
      if (refusedRow != null) {
        slice.endBefore(refusedRow);
      }
      chunkTask.finish();
    }
    cover(cache, files, keys, slice.cachedRows(), slice.patchedRows());
    return true;
  }

  private boolean consumeSeries(CacheSource cache, FileSource files, RowRange keys) {
    batch.clear();
    if (!((SeriesChunks) cache.user).copySlice(batch)) {
      return false;
    }
    int consumed = task.accept(batch);
    if (consumed < batch.size()) {
      refuse(consumed, unread);
    }
    cover(cache, files, keys, consumed, 0);
    return true;
  }

  private void cover(
      CacheSource cache, FileSource files, RowRange keys, int cachedRows, int patchedRows) {
    files.countRegularRows(cachedRows + patchedRows);
    rowsFromCache += cache.isFresh() ? 0 : cachedRows;
    rowsFromFiles += patchedRows + (cache.isFresh() ? cachedRows : 0);
    unread = unread.notBelow(keys.stop);
  }

  /** Returns whether it did seek. */
  private boolean seekAfter(Slice slice) {
    UnreadRanges rest = unread;
    if (task.canHaveGaps() && slice.span() > 0 && !rest.isEmpty() && refusedRow == null) {
      unread = seeker.seek(slice.lastKey(), slice.span(), rest);
    }
    return unread != rest;
  }

  /** Gives the task one batch of some ranges, and returns what is left of them. */
  private UnreadRanges feed(RowSource source, int maxRows, UnreadRanges ranges) throws IOException {
    batch.clear();
    UnreadRanges rest = source.fill(maxRows, ranges);
    int consumed = batch.size() == 0 ? 0 : task.accept(batch);
    int fromScanner = source.countFromScanner(consumed);
    rowsFromScanner += fromScanner;
    rowsFromFiles += consumed - fromScanner;
    if (consumed < batch.size()) {
      refuse(consumed, ranges);
    }
    return rest;
  }

  private void refuse(int index, UnreadRanges beforeBatch) {
    refusedRow = batch.key(index);
    if (read.cellBatch == null) {
      beforeRefused = task.coveredOfRefused();
      return;
    }
    boolean isBegun = index > 0 && Arrays.equals(batch.key(index - 1), refusedRow);
    beforeRefused =
        isBegun ? read.cellBatch.position(index - 1) : beforeBatch.coveredIn(refusedRow);
  }

  private PageProgress progress() {
    if (refusedRow != null) {
      return resumeAt(refusedRow, true, beforeRefused);
    }
    if (unread.covered() != null) {
      return resumeAt(unread.first().start, true, unread.covered());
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
    return resumeAt(null, false, null);
  }

  /** A boundary belongs to the range above it. If it is cut short, it falls into the one below. */
  private PageProgress resumeAt(byte[] boundary) {
    byte[] row = RowRange.truncate(boundary);
    return resumeAt(row, task.reversed() == (row.length < boundary.length), null);
  }

  private PageProgress resumeAt(byte[] row, boolean inclusive, CellPosition after) {
    long scanned = rowsFromScanner + seeker.farEndRows();
    return new PageProgress(
        row, inclusive, after, rowsFromCache, rowsFromFiles, scanned, scannerReason, scannerDetail);
  }
}
