package hbasefdw.expression;

import hbasefdw.vector.Batch;
import java.util.Arrays;
import java.util.function.LongUnaryOperator;

/** Remembers a function of the day, so that unordered rows too seldom need the calendar. */
final class DayCache {
  private final LongUnaryOperator function;
  private final long[] days;
  private final long[] results;

  DayCache(Batch batch, LongUnaryOperator function) {
    this.function = function;
    days = new long[2 * Integer.highestOneBit(batch.capacity)];
    results = new long[days.length];
    Arrays.fill(days, Long.MIN_VALUE);
  }

  long get(long day) {
    int slot = (int) day & (days.length - 1);
    if (days[slot] != day) {
      days[slot] = day;
      results[slot] = function.applyAsLong(day);
    }
    return results[slot];
  }
}
