package hbasefdw.source;

import hbasefdw.cache.Chunk;
import hbasefdw.cache.ChunkMap;
import hbasefdw.page.ChunkUser;
import hbasefdw.page.LargeRowException;
import hbasefdw.page.PageTask;
import hbasefdw.page.Slice;
import java.io.IOException;

/** Reads a region's rows from the column cache, as slices of chunks. It reads forward only. */
final class CacheSource implements AutoCloseable {
  /** A chunk is built anew once newer files have more than one row for so many of its own. */
  private static final int ROWS_PER_OVERLAID_ROW = 32;

  final ChunkUser user;

  private final RegionRead read;
  private final PinnedFamilies pinned;
  private final ChunkMap chunks;
  private final ChunkFinder finder;
  private Chunk chunk;
  private long overlaidRows;
  private Overlay overlay;

  /** The overlay has gone by these keys, even if their slice was not consumed. */
  private RowRange lastKeys;

  private boolean hasMetLargeRow;

  CacheSource(
      PageTask task, ChunkUser user, RegionRead read, HookedScanner anchor, ChunkMap chunks) {
    this.user = user;
    this.read = read;
    this.chunks = chunks;
    pinned = new PinnedFamilies(read, anchor);
    finder = new ChunkFinder(task, user, read, pinned, chunks);
  }

  /** Fills the user's slice with a range's first rows. Returns the keys that it has, or null. */
  RowRange fill(int maxRows, RowRange wanted) throws IOException {
    return FileFaults.leaveToScanner(read, () -> fillSlice(maxRows, wanted));
  }

  /** Whether the slice's chunk was read from the files for this page. */
  boolean isFresh() {
    return finder.lastIsNew();
  }

  /** See {@link ChunkFinder#countRun}. */
  void countRun(int rows, boolean endsRun) {
    finder.countRun(rows, endsRun);
  }

  @Override
  public void close() {
    pinned.close();
  }

  private RowRange fillSlice(int maxRows, RowRange wanted) throws IOException {
    if (lastKeys != null && !lastKeys.intersect(wanted).isEmpty()) {
      return null;
    }
    if ((chunk == null || RowRange.of(chunk).intersect(wanted).isEmpty()) && !enter(wanted)) {
      return null;
    }
    int count = chunk.keys.count();
    int from = chunk.keys.ceiling(wanted.start, 0, count);
    int most = Math.min(from + Math.min(maxRows, user.capacity()), count);
    RowRange range = wanted.below(most < count ? chunk.keys.get(most) : chunk.stop);
    Slice slice = user.slice();
    slice.begin(chunk, from, most);
    range = range.below(overlay.layOver(range, chunk.origin, user.capacity()));
    slice.endBefore(range.stop);
    overlaidRows += overlay.rowsInFiles();
    if (overlaidRows * ROWS_PER_OVERLAID_ROW > count) {
      chunks.drop(chunk);
    }
    lastKeys = range;
    return range;
  }

  private boolean enter(RowRange wanted) throws IOException {
    try {
      chunk = hasMetLargeRow ? null : finder.find(wanted);
    } catch (LargeRowException e) {
      // A chunk reaches beyond what is wanted, so the row may be none of this page's.
      hasMetLargeRow = true;
      chunk = null;
    }
    if (chunk == null) {
      return false;
    }
    // A page that starts well inside a chunk may only be going on where the last one ended.
    int count = chunk.keys.count();
    boolean isReuse = !isFresh() && chunk.keys.ceiling(wanted.start, 0, count) <= count / 4;
    chunks.use(chunk, user.columnNames(), isReuse);
    user.open(chunk);
    overlaidRows = 0;
    if (overlay == null || !overlay.baseFiles.equals(chunk.origin.files)) {
      overlay = new Overlay(read, pinned, chunk.origin.files, user);
    }
    return true;
  }
}
