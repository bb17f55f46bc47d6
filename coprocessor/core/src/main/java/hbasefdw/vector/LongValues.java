package hbasefdw.vector;

import hbasefdw.plan.Vector;
import java.util.Arrays;

/** Booleans, integers, dates, times, timestamps, and the OIDs of enum labels. */
public final class LongValues extends Values {
  public long[] values = new long[0];

  LongValues() {}

  @Override
  public int compare(int index, Values other, int otherIndex) {
    return sign(values[index], ((LongValues) other).values[otherIndex]);
  }

  @Override
  public void compareEach(Selection selection, Values other, long[] signs) {
    for (int i = 0; i < selection.size; i++) {
      int row = selection.rows[i];
      signs[row] = compare(row, other, row);
    }
  }

  @Override
  long hash(long seed, int index) {
    return mix(seed, values[index]);
  }

  @Override
  public void hashEach(int[] rows, int from, int to, long[] hashes) {
    for (int i = from; i < to; i++) {
      hashRow(rows[i], hashes);
    }
  }

  @Override
  public void verifyEach(int[] rows, int from, int to, Values keys, int[] groups) {
    for (int i = from; i < to; i++) {
      verifyRow(rows[i], keys, groups);
    }
  }

  @Override
  public int bytesPerValue() {
    return 1 + Long.BYTES;
  }

  @Override
  void resizeArrays(int capacity) {
    values = Arrays.copyOf(values, capacity);
  }

  @Override
  void copyValue(int index, Values source, int sourceIndex) {
    values[index] = ((LongValues) source).values[sourceIndex];
  }

  @Override
  boolean sameValueImage(int index, Values other, int otherIndex) {
    return values[index] == ((LongValues) other).values[otherIndex];
  }

  @Override
  void clear(int index) {
    values[index] = 0;
  }

  @Override
  void writeValues(Fields vector, int count) {
    vector.addPacked(Vector.INTEGERS_FIELD_NUMBER, values, count, true);
  }
}
