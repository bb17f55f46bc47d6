package hbasefdw.vector;

/**
 * Loops over the longs of a batch that check nothing. Where the selection is dense they take in the
 * rows between as well, so that the JIT can vectorize them.
 */
public final class Longs {
  private Longs() {}

  /** Returns an n such that every selected value is at least -2^n, and less than 2^n. */
  public static int magnitudeBits(long[] values, Selection selection) {
    long allBits = 0;
    if (selection.isDense()) {
      for (int row = 0, end = selection.end(); row < end; row++) {
        allBits |= values[row] ^ (values[row] << 1);
      }
    } else {
      int[] rows = selection.rows;
      for (int i = 0, size = selection.size; i < size; i++) {
        allBits |= values[rows[i]] ^ (values[rows[i]] << 1);
      }
    }
    // The highest bit that differs from the one below it is the lowest copy of the sign.
    return Long.SIZE - 1 - Long.numberOfLeadingZeros(allBits | 1);
  }

  public static void multiply(long[] lefts, long[] rights, long[] results, Selection selection) {
    if (selection.isDense()) {
      for (int row = 0, end = selection.end(); row < end; row++) {
        results[row] = lefts[row] * rights[row];
      }
    } else {
      int[] rows = selection.rows;
      for (int i = 0, size = selection.size; i < size; i++) {
        results[rows[i]] = lefts[rows[i]] * rights[rows[i]];
      }
    }
  }

  /** Multiplies each side by its factor, and adds them. */
  public static void combine(
      long[] lefts,
      long leftFactor,
      long[] rights,
      long rightFactor,
      long[] results,
      Selection selection) {
    if (selection.isDense()) {
      for (int row = 0, end = selection.end(); row < end; row++) {
        results[row] = lefts[row] * leftFactor + rights[row] * rightFactor;
      }
    } else {
      int[] rows = selection.rows;
      for (int i = 0, size = selection.size; i < size; i++) {
        results[rows[i]] = lefts[rows[i]] * leftFactor + rights[rows[i]] * rightFactor;
      }
    }
  }
}
