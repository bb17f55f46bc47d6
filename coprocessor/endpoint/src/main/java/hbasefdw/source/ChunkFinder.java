package hbasefdw.source;

import hbasefdw.cache.Chunk;
import hbasefdw.cache.ChunkMap;
import hbasefdw.page.ChunkUser;
import hbasefdw.page.PageTask;
import java.io.IOException;
import java.util.Arrays;
import java.util.Set;

/**
 * Finds the chunk for a page's next key, and decides when to build one.
 *
 * <p>A chunk is built for a read that wants all of it, or that has shown itself to be long. Short
 * reads thus pay nothing for the cache, and do not cut it into slivers.
 */
final class ChunkFinder {
  private static final int ROWS_OF_A_LONG_RUN = 2048;

  private final PageTask task;
  private final ChunkUser user;
  private final RegionRead read;
  private final PinnedFamilies pinned;
  private final ChunkMap chunks;
  private final RowRange regionKeys;
  private Set<Long> files;
  private ChunkBuilder builder;
  private boolean hasRoom = true;
  private boolean lastIsNew;

  /** How many rows were read since the last seek. */
  private long runRows;

  /** Where the rows of that run that had no chunk begin, or null. */
  private byte[] uncachedFrom;

  ChunkFinder(
      PageTask task, ChunkUser user, RegionRead read, PinnedFamilies pinned, ChunkMap chunks) {
    this.task = task;
    this.user = user;
    this.read = read;
    this.pinned = pinned;
    this.chunks = chunks;
    regionKeys = RowRange.of(read.region.getRegionInfo());
  }

  /** Returns a chunk that has the range's first key, holds for this page and has its columns. */
  Chunk find(RowRange wanted) throws IOException {
    byte[] key = wanted.start;
    uncachedFrom = uncachedFrom == null ? key : uncachedFrom;
    boolean isLong = runRows >= ROWS_OF_A_LONG_RUN && task.sendsFewRows();
    if (!isLong && !task.aggregates()) {
      return null;
    }
    Chunk cached = validAt(key);
    lastIsNew =
        cached == null || user.columnNames().stream().anyMatch(it -> cached.column(it) == null);
    Chunk found = lastIsNew ? build(wanted, cached, isLong) : cached;
    uncachedFrom = found == null ? uncachedFrom : null;
    return found;
  }

  /** Whether the last chunk found was built just now. */
  boolean lastIsNew() {
    return lastIsNew;
  }

  /** Takes note of rows that were read, from any source, and of whether a seek followed. */
  void countRun(int rows, boolean endsRun) {
    runRows = endsRun ? 0 : runRows + rows;
    uncachedFrom = endsRun ? null : uncachedFrom;
  }

  private Chunk validAt(byte[] key) throws IOException {
    Chunk chunk = chunks.at(key);
    if (chunk == null
        || chunk.origin.holdsFor(files(), pinned.readPoint(), pinned.oldestUnexpired())) {
      return chunk;
    }
    chunks.drop(chunk);
    return null;
  }

  /** Takes the chunk that lacks a column, if there is one. May return null. */
  private Chunk build(RowRange wanted, Chunk incomplete, boolean isLong) throws IOException {
    byte[] key = wanted.start;
    RowRange range = incomplete == null ? gapAround(key) : RowRange.of(incomplete);
    boolean startsAtEdge =
        Arrays.equals(key, range.start)
            && (incomplete != null || Arrays.equals(key, regionKeys.start) || chunks.endsAt(key));
    boolean wantsAll = startsAtEdge && !range.stopsAfter(wanted) && !task.canHaveGaps();
    if (!hasRoom || !(isLong || wantsAll) || files().isEmpty()) {
      return null;
    }
    if (builder == null) {
      builder = new ChunkBuilder(read, pinned, user.newEncoder());
    }
    Chunk chunk = builder.build(range);
    if (builder.isWorthKeeping()) {
      hasRoom = chunks.keep(chunk);
    }
    uncachedFrom = key;
    return RowRange.of(chunk).notBelow(key).isEmpty() ? null : chunk;
  }

  /** Returns the keys up to the next chunk. Those just read are among them, for the next time. */
  private RowRange gapAround(byte[] key) {
    RowRange fromEarlier = regionKeys.notBelow(uncachedFrom).below(chunks.nextStart(uncachedFrom));
    return chunks.at(uncachedFrom) == null && !fromEarlier.notBelow(key).isEmpty()
        ? fromEarlier
        : regionKeys.notBelow(key).below(chunks.nextStart(key));
  }

  private Set<Long> files() throws IOException {
    if (files == null) {
      // A chunk may reach beyond the requested keys, so no file can be left out for those.
      pinned.pin(regionKeys);
      files = pinned.fileNumbers();
    }
    return files;
  }
}
