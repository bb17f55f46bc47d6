package hbasefdw.expression;

import hbasefdw.vector.DoubleValues;
import hbasefdw.vector.Selection;

/**
 * The longs that pass a comparison with a constant. Its loops have no branch that depends on the
 * data: the JIT would lay one out for whichever query came first.
 */
final class LongRange {
  static final LongRange ALL = new LongRange(0, -1, true);

  // The longs from `first` to `first + span`, wrapping around; or if inverted, all the others.
  private final long first;
  private final long span;
  private final int inversion;

  private LongRange(long first, long span, boolean inverted) {
    this.first = first;
    this.span = span;
    inversion = inverted ? 1 : 0;
  }

  /** Both ends are included, and the first is not above the last. */
  static LongRange between(long first, long last) {
    if (last - first >= 0) {
      return new LongRange(first, last - first, false);
    }
    // The test needs a span that is not negative, which the rest of the longs then have.
    return new LongRange(last + 1, first - last - 2, true);
  }

  LongRange inverted() {
    return new LongRange(first, span, inversion == 0);
  }

  /** Keeps the selected rows whose value is in the range, and not NULL. */
  void filter(long[] values, boolean[] nulls, Selection selection) {
    int[] rows = selection.rows;
    int kept = 0;
    for (int i = 0, size = selection.size; i < size; i++) {
      int row = rows[i];
      rows[kept] = row;
      kept += ~(excludes(values[row]) | (nulls[row] ? 1 : 0)) & 1;
    }
    selection.size = kept;
  }

  /** Likewise, for a range of ranks. */
  void filter(double[] values, boolean[] nulls, Selection selection) {
    int[] rows = selection.rows;
    int kept = 0;
    for (int i = 0, size = selection.size; i < size; i++) {
      int row = rows[i];
      rows[kept] = row;
      kept += ~(excludes(DoubleValues.rank(values[row])) | (nulls[row] ? 1 : 0)) & 1;
    }
    selection.size = kept;
  }

  private int excludes(long value) {
    long offset = value - first;
    return (int) ((offset | (span - offset)) >>> 63) ^ inversion;
  }
}
