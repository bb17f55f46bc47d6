package hbasefdw.vector;

import java.time.LocalDate;

/** PostgreSQL's dates and timestamps: days and microseconds since 2000-01-01. */
public final class Times {
  public static final int FRACTION_DIGITS = 6;
  public static final long MICROS_PER_SECOND = 1_000_000;
  public static final long SECONDS_PER_DAY = 86_400;
  public static final long MICROS_PER_DAY = MICROS_PER_SECOND * SECONDS_PER_DAY;

  /** In an interval, where it has to be put in days. */
  public static final long DAYS_PER_MONTH = 30;

  /** The days from 1970-01-01 to 2000-01-01. */
  public static final long EPOCH_DAY = 10_957;

  public static final long EPOCH_MICROS = EPOCH_DAY * MICROS_PER_DAY;

  // 4714-11-24 BC, and the first days of the years 5874898 and 294277.
  public static final long FIRST_DAY = -2_451_545;
  private static final long END_OF_DATES = 2_145_031_949;
  public static final long END_OF_TIMESTAMPS = 106_751_983;

  private Times() {}

  public static LocalDate toDate(long day) {
    return LocalDate.ofEpochDay(day + EPOCH_DAY);
  }

  public static long toDay(LocalDate date) {
    return date.toEpochDay() - EPOCH_DAY;
  }

  public static boolean isFiniteDate(long day) {
    return day >= FIRST_DAY && day < END_OF_DATES;
  }

  public static boolean isInfiniteDate(long day) {
    return day == Integer.MIN_VALUE || day == Integer.MAX_VALUE;
  }

  /** Whether timestamps reach this day. */
  public static boolean hasTimestamps(long day) {
    return day >= FIRST_DAY && day < END_OF_TIMESTAMPS;
  }

  public static boolean isFiniteTimestamp(long micros) {
    return micros >= FIRST_DAY * MICROS_PER_DAY && micros < END_OF_TIMESTAMPS * MICROS_PER_DAY;
  }

  public static boolean isInfiniteTimestamp(long micros) {
    return micros == Long.MIN_VALUE || micros == Long.MAX_VALUE;
  }
}
