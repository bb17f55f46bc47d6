package hbasefdw.source;

import hbasefdw.page.Gap;
import hbasefdw.page.RawBatch;

/**
 * Decides which gaps are worth a seek, and how many rows to read before looking for the next.
 *
 * <p>A seek does not tell how many rows it saved. So after some number of gaps, one is put on
 * trial: its rows are read until they would have paid for a seek. If it lasts that long the number
 * doubles. If not it halves, no seek is made, and batches grow back to their full size. It counts
 * rows and not time, so the same data is always read in the same way.
 */
final class SeekPacer {
  private static final int FIRST_TRUSTED_GAPS = 32;
  private static final int MAX_TRUSTED_GAPS = 256;

  private static final int ROWS_PER_SEEK = 128;

  // Reading the far end of a gap takes a scanner of its own, so even a trusted one has to last.
  private static final int ROWS_PER_FAR_END = 2048;
  private static final int ROWS_BEFORE_TRUSTED_FAR_END = 8;

  private int trustedGaps = FIRST_TRUSTED_GAPS;
  private int gapsUntilTrial = FIRST_TRUSTED_GAPS;
  private int batchRows = 1;

  /** The gap that is being read into, or null. */
  private Gap current;

  private int rowsBeforeSeek;

  int rowsWanted() {
    return current == null ? batchRows : rowsBeforeSeek;
  }

  /**
   * Takes note of a batch, and returns the gap to seek past now, or null.
   *
   * @param found a gap that {@code unread} starts in, or null
   */
  Gap afterBatch(int rows, Gap found, UnreadRanges unread) {
    batchRows = Math.min(2 * batchRows, RawBatch.CAPACITY);
    if (current != null) {
      rowsBeforeSeek -= rows;
    } else if (found != null) {
      current = found;
      rowsBeforeSeek = rowsToRead(found);
    } else {
      return null;
    }
    Gap gap = current;
    boolean lasts = unread.startsIn(gap);
    if (lasts && rowsBeforeSeek > 0) {
      return null;
    }
    judge(lasts);
    return lasts ? gap : null;
  }

  /** The last seek was dear and saved nothing. */
  void distrust() {
    gapsUntilTrial = 0;
    trustedGaps = 1;
  }

  private int rowsToRead(Gap gap) {
    if (gapsUntilTrial > 0) {
      return gap.endsInExtreme() ? ROWS_BEFORE_TRUSTED_FAR_END : 0;
    }
    return gap.endsInExtreme() ? ROWS_PER_FAR_END : ROWS_PER_SEEK;
  }

  private void judge(boolean lasted) {
    current = null;
    if (lasted) {
      batchRows = 1;
    }
    if (gapsUntilTrial > 0) {
      gapsUntilTrial--;
    } else if (lasted) {
      trustedGaps = Math.min(2 * trustedGaps, MAX_TRUSTED_GAPS);
      gapsUntilTrial = trustedGaps;
    } else {
      trustedGaps = Math.max(trustedGaps / 2, 1);
    }
  }
}
