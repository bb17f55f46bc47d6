package hbasefdw.operator;

import hbasefdw.plan.Type.Kind;
import hbasefdw.vector.DecimalValues;
import hbasefdw.vector.Longs;
import hbasefdw.vector.Selection;
import hbasefdw.vector.Values;
import java.util.Arrays;

/**
 * A sum for each group, for as long as all inputs have one scale and are too small together to
 * overflow a long. That is checked once for a batch, which leaves nothing to check for a row.
 */
final class NarrowSums {
  /** A long, or in the reply a varint, a scale and a NULL flag. */
  static final int BYTES_PER_GROUP = 12;

  private long[] sums = new long[0];
  private int scale = DecimalValues.MIXED;

  /** No sum is nearer than this to overflowing. */
  private long headroom = Long.MAX_VALUE;

  /** Returns whether the inputs, of which there are some, may be added. */
  boolean admit(long[] unscaled, int inputScale, Selection inputs) {
    if (inputScale == DecimalValues.MIXED
        || (scale != DecimalValues.MIXED && scale != inputScale)) {
      return false;
    }
    int bits = Longs.magnitudeBits(unscaled, inputs);
    if (inputs.size > headroom >> bits) {
      return false;
    }
    headroom -= (long) inputs.size << bits;
    scale = inputScale;
    return true;
  }

  void add(long[] unscaled, Selection inputs, int[] groups, long[] counts) {
    int[] rows = inputs.rows;
    long[] totals = sums;
    for (int i = 0, size = inputs.size; i < size; i++) {
      int row = rows[i];
      int group = groups[row];
      counts[group]++;
      totals[group] += unscaled[row];
    }
  }

  void addToOnly(long[] unscaled, Selection inputs) {
    int[] rows = inputs.rows;
    long total = 0;
    for (int i = 0, size = inputs.size; i < size; i++) {
      total += unscaled[rows[i]];
    }
    sums[0] += total;
  }

  void resize(int capacity) {
    sums = Arrays.copyOf(sums, capacity);
  }

  /** Adds the sum of each group that has had an input to another. */
  void moveTo(DecimalSums target, long[] counts) {
    for (int group = 0; group < sums.length; group++) {
      if (counts[group] > 0) {
        target.add(group, sums[group], scale);
      }
    }
  }

  Values finish(int groupCount) {
    DecimalValues values = (DecimalValues) Values.of(Kind.NUMERIC, 0);
    values.nulls = new boolean[groupCount];
    values.unscaled = sums;
    values.scales = new int[groupCount];
    Arrays.fill(values.scales, Math.max(scale, 0));
    return values;
  }
}
