package hbasefdw.source;

import hbasefdw.page.Gap;
import hbasefdw.page.PageTask;
import hbasefdw.page.RawBatch;
import java.io.IOException;

/** Moves a page's reader, between batches, past the keys that its task has no use for. */
final class Seeker {
  /** Where few rows pass, reading on is cheaper than searching backwards for one. */
  private static final int MAX_FAR_END_BATCHES = 6;

  private final PageTask task;
  private final RegionRead read;
  private final SeekPacer pacer = new SeekPacer();

  /** The last gap whose far end was searched in vain, or null. */
  private Gap searchedInVain;

  private long farEndRows;

  Seeker(PageTask task, RegionRead read) {
    this.task = task;
    this.read = read;
  }

  /** Returns the size of the next batch. */
  int rowsWanted() {
    return task.canHaveGaps() ? Math.min(task.rowsWanted(), pacer.rowsWanted()) : task.rowsWanted();
  }

  /** Returns how many rows it has itself given to the task, from a scanner. */
  long farEndRows() {
    return farEndRows;
  }

  /** Returns what is left to read, once the task has consumed the batch, which it may overwrite. */
  UnreadRanges seek(RawBatch batch, RowSource source, UnreadRanges unread) throws IOException {
    if (!task.canHaveGaps() || batch.size() == 0 || unread.isEmpty()) {
      return unread;
    }
    Gap gap = pacer.afterBatch(batch.size(), findGap(batch, unread), unread);
    if (gap == null) {
      return unread;
    }
    if (!gap.endsInExtreme()) {
      source.leaveRange();
      return unread.past(gap);
    }
    if (!readFarEnd(unread.firstWithin(gap), batch)) {
      searchedInVain = gap;
      pacer.distrust();
      return unread;
    }
    source.leaveRange();
    return unread.pastFirstWithin(gap);
  }

  /** The same after rows from the cache, which serves no plan that settles keys. */
  UnreadRanges seek(byte[] lastKey, int rows, UnreadRanges unread) {
    Gap gap = pacer.afterBatch(rows, findExcludedGap(lastKey, unread), unread);
    return gap == null ? unread : unread.past(gap);
  }

  private Gap findGap(RawBatch batch, UnreadRanges unread) {
    Gap settled = task.settledGap();
    if (settled != null
        && unread.startsIn(settled)
        && (!settled.endsInExtreme() || mayReadFarEnd(unread))) {
      return settled;
    }
    return findExcludedGap(batch.key(batch.size() - 1), unread);
  }

  private Gap findExcludedGap(byte[] lastKey, UnreadRanges unread) {
    Gap excluded = task.excludedGap(lastKey, task.reversed());
    return excluded != null && unread.startsIn(excluded) ? excluded : null;
  }

  private boolean mayReadFarEnd(UnreadRanges unread) {
    // HBase's reversed scanner can throw on the half files that a split leaves until a compaction.
    return (searchedInVain == null || !unread.startsIn(searchedInVain))
        && !read.region.hasReferences()
        && !read.scope.isCellsLayout();
  }

  /**
   * Gives the task a range's rows from the other end, until one passes. Returns whether the rest of
   * the range is then of no use.
   */
  private boolean readFarEnd(RowRange range, RawBatch batch) throws IOException {
    boolean backwards = !task.reversed();
    UnreadRanges unread = UnreadRanges.of(range, backwards);
    try (ScannerSource scanner = ScannerSource.open(read)) {
      for (int i = 0; i < MAX_FAR_END_BATCHES && !task.isFull() && !read.lease.isExpired(); i++) {
        batch.clear();
        unread = scanner.fill(1 << i, unread);
        int consumed = task.accept(batch);
        farEndRows += consumed;
        if (task.anyRowPassed() || (unread.isEmpty() && consumed == batch.size())) {
          return true;
        }
        if (consumed < batch.size() || consumed == 0) {
          return false;
        }
        Gap excluded = task.excludedGap(batch.key(consumed - 1), backwards);
        if (excluded != null && unread.startsIn(excluded)) {
          scanner.leaveRange();
          unread = unread.past(excluded);
        }
        if (unread.isEmpty()) {
          return true;
        }
      }
    }
    return false;
  }
}
