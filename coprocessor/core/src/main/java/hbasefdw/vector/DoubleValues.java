package hbasefdw.vector;

import hbasefdw.plan.Vector;
import java.util.Arrays;

/** Double precision values, and reals, widened. */
public final class DoubleValues extends Values {
  public double[] values = new double[0];

  DoubleValues() {}

  /** Maps to PostgreSQL's order: the zeros are equal, and so are all NaNs, above infinity. */
  public static long rank(double value) {
    long bits = Double.doubleToLongBits(value + 0.0);
    return bits ^ (bits >> 63 >>> 1);
  }

  private long image(int index) {
    return Double.doubleToRawLongBits(values[index]);
  }

  @Override
  public int compare(int index, Values other, int otherIndex) {
    return sign(rank(values[index]), rank(((DoubleValues) other).values[otherIndex]));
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
    return mix(seed, image(index));
  }

  @Override
  public int bytesPerValue() {
    return 1 + Double.BYTES;
  }

  @Override
  void resizeArrays(int capacity) {
    values = Arrays.copyOf(values, capacity);
  }

  @Override
  void copyValue(int index, Values source, int sourceIndex) {
    values[index] = ((DoubleValues) source).values[sourceIndex];
  }

  @Override
  boolean sameValueImage(int index, Values other, int otherIndex) {
    return image(index) == ((DoubleValues) other).image(otherIndex);
  }

  @Override
  void clear(int index) {
    values[index] = 0;
  }

  @Override
  void writeValues(Fields vector, int count) {
    vector.addPacked(Vector.FLOATS_FIELD_NUMBER, values, count);
  }
}
