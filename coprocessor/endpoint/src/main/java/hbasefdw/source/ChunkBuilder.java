package hbasefdw.source;

import hbasefdw.cache.Chunk;
import hbasefdw.cache.Origin;
import hbasefdw.page.ChunkEncoder;
import hbasefdw.page.RawBatch;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.hbase.util.Bytes;

/** Merges a region's files, without its memstores, into chunks. */
final class ChunkBuilder {
  private final RegionRead read;
  private final PinnedFamilies pinned;
  private final ChunkEncoder encoder;
  private final List<Visibility> families;
  private CursorQueue queue;
  private Merger merger;

  /** The cursors have gone by the keys before this. Null is the greatest key. */
  private byte[] position;

  private boolean isWorthKeeping;

  ChunkBuilder(RegionRead read, PinnedFamilies pinned, ChunkEncoder encoder) {
    this.read = read;
    this.pinned = pinned;
    this.encoder = encoder;
    families = pinned.newVisibilities();
  }

  /** Returns a chunk of the range's first rows. It overwrites the page's batch. */
  Chunk build(RowRange range) throws IOException {
    if (position == null || Bytes.compareTo(range.start, position) < 0) {
      queue = pinned.openFiles(families);
      merger = new RowMerger(read, queue, families);
    }
    queue.seek(range.start);
    families.forEach(Visibility::forgetCells);
    while (queue.hasRowBefore(range.stop) && encoder.rowsWanted() > 0 && !read.lease.isExpired()) {
      addBatch(range, encoder.rowsWanted());
    }
    boolean hasMore = queue.hasRowBefore(range.stop);
    position = hasMore ? queue.leader().copyRow() : range.stop;
    boolean isOutOfTime = hasMore && encoder.rowsWanted() > 0;
    isWorthKeeping = !isOutOfTime && families.stream().noneMatch(Visibility::metUnfinishedWrite);
    return encoder.finish(range.start, position, origin());
  }

  /** Whether the last chunk is of a useful size, and right for later pages too. */
  boolean isWorthKeeping() {
    return isWorthKeeping;
  }

  private void addBatch(RowRange range, int rows) throws IOException {
    RawBatch batch = read.batch;
    UnreadRanges unread = UnreadRanges.of(range, false);
    batch.clear();
    do {
      if (!merger.append(rows, unread)) {
        encoder.markIrregular(batch.size() - 1);
      }
    } while (queue.hasRowBefore(range.stop) && !read.shouldPause(rows));
    encoder.add(batch);
    read.lease.tick();
  }

  private Origin origin() throws IOException {
    return new Origin(
        pinned.fileNumbers(),
        pinned.newestTimestamp(),
        families.stream().anyMatch(Visibility::metEmptyQualifier),
        pinned.readPoint(),
        pinned.oldestUnexpired(),
        families.stream().mapToLong(Visibility::oldestVisible).toArray());
  }
}
