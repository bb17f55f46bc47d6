package hbasefdw.vector;

import hbasefdw.plan.Vector;
import java.util.Arrays;

/** Intervals. They compare as if a month were 30 days and a day 24 hours, yet keep all three. */
public final class IntervalValues extends Values {
  public int[] months = new int[0];
  public int[] days = new int[0];
  public long[] micros = new long[0];

  IntervalValues() {}

  public void set(int index, int monthCount, int dayCount, long microCount) {
    months[index] = monthCount;
    days[index] = dayCount;
    micros[index] = microCount;
  }

  /** Stores a value unless a field is too large, or the microseconds are Decimals.OVERFLOW. */
  public boolean trySet(int index, long monthCount, long dayCount, long microCount) {
    set(index, (int) monthCount, (int) dayCount, microCount);
    return months[index] == monthCount
        && days[index] == dayCount
        && microCount != Decimals.OVERFLOW
        // From PostgreSQL 17 on, this one stands for infinity.
        && !(microCount == Long.MAX_VALUE && Math.min(monthCount, dayCount) == Integer.MAX_VALUE);
  }

  @Override
  public int compare(int index, Values other, int otherIndex) {
    IntervalValues right = (IntervalValues) other;
    int order = sign(wholeDays(index), right.wholeDays(otherIndex));
    return order != 0 ? order : sign(restOfDay(index), right.restOfDay(otherIndex));
  }

  private long wholeDays(int index) {
    return Times.DAYS_PER_MONTH * months[index]
        + days[index]
        + Math.floorDiv(micros[index], Times.MICROS_PER_DAY);
  }

  private long restOfDay(int index) {
    return Math.floorMod(micros[index], Times.MICROS_PER_DAY);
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
    return mix(mix(mix(seed, months[index]), days[index]), micros[index]);
  }

  @Override
  public int bytesPerValue() {
    return 1 + 2 * Integer.BYTES + Long.BYTES;
  }

  @Override
  void resizeArrays(int capacity) {
    months = Arrays.copyOf(months, capacity);
    days = Arrays.copyOf(days, capacity);
    micros = Arrays.copyOf(micros, capacity);
  }

  @Override
  void copyValue(int index, Values source, int sourceIndex) {
    IntervalValues from = (IntervalValues) source;
    set(index, from.months[sourceIndex], from.days[sourceIndex], from.micros[sourceIndex]);
  }

  @Override
  boolean sameValueImage(int index, Values other, int otherIndex) {
    IntervalValues right = (IntervalValues) other;
    return months[index] == right.months[otherIndex]
        && days[index] == right.days[otherIndex]
        && micros[index] == right.micros[otherIndex];
  }

  @Override
  void clear(int index) {
    set(index, 0, 0, 0);
  }

  @Override
  void writeValues(Fields vector, int count) {
    vector
        .addPacked(Vector.INTEGERS_FIELD_NUMBER, micros, count, true)
        .addPacked(Vector.MONTHS_FIELD_NUMBER, months, count, true)
        .addPacked(Vector.DAYS_FIELD_NUMBER, days, count, true);
  }
}
