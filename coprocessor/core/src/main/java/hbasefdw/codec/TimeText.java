package hbasefdw.codec;

import hbasefdw.vector.Decimals;
import hbasefdw.vector.Times;
import java.time.LocalDate;
import java.time.Month;
import java.time.Year;

/** Parses ISO 8601 dates and timestamps of the years 1 to 9999. */
final class TimeText {
  /** Stands for text in any other form. */
  static final long INVALID = Long.MIN_VALUE;

  private static final int MAX_OFFSET_HOURS = 15;

  private final TextCursor cursor = new TextCursor();

  long parseDate(byte[] data, int offset, int length) {
    cursor.reset(data, offset, length);
    long day = takeDate();
    return cursor.atEnd() ? day : INVALID;
  }

  /** Unless {@code zoned}, an offset is checked and then ignored, as PostgreSQL ignores it. */
  long parseTimestamp(byte[] data, int offset, int length, boolean zoned) {
    cursor.reset(data, offset, length);
    long day = takeDate();
    if (day == INVALID) {
      return INVALID;
    }
    if (cursor.atEnd()) {
      return day * Times.MICROS_PER_DAY;
    }
    long time = cursor.skip(' ') || cursor.skip('T') ? takeTime() : INVALID;
    long zone = takeZone();
    if (time == INVALID || zone == INVALID || !cursor.atEnd()) {
      return INVALID;
    }
    return day * Times.MICROS_PER_DAY + time - (zoned ? zone * Times.MICROS_PER_SECOND : 0);
  }

  private long takeDate() {
    int year = cursor.takeNumber(4, 9999);
    int month = cursor.skip('-') ? cursor.takeNumber(2, 12) : -1;
    int day = cursor.skip('-') ? cursor.takeNumber(2, 31) : -1;
    if (year < 1 || month < 1 || day < 1 || day > Month.of(month).length(Year.isLeap(year))) {
      return INVALID;
    }
    return LocalDate.of(year, month, day).toEpochDay() - Times.EPOCH_DAY;
  }

  /** Returns microseconds since midnight. The seconds may be left out, as java.time does. */
  private long takeTime() {
    int hour = cursor.takeNumber(2, 23);
    int minute = cursor.skip(':') ? cursor.takeNumber(2, 59) : -1;
    boolean hasSeconds = cursor.skip(':');
    int second = hasSeconds ? cursor.takeNumber(2, 59) : 0;
    long fraction = hasSeconds && cursor.skip('.') ? takeFraction() : 0;
    return (hour | minute | second | fraction) < 0
        ? INVALID
        : toSeconds(hour, minute, second) * Times.MICROS_PER_SECOND + fraction;
  }

  /** Returns microseconds, or -1. */
  private long takeFraction() {
    long fraction = 0;
    int digits = 0;
    for (; digits < Times.FRACTION_DIGITS && cursor.atDigit(); digits++) {
      fraction = 10 * fraction + cursor.takeDigit();
    }
    return digits == 0 ? -1 : fraction * Decimals.powerOfTen(Times.FRACTION_DIGITS - digits);
  }

  /** Returns seconds east of UTC, from nothing, Z, +05, +0530, +05:30 or +05:30:15. */
  private long takeZone() {
    if (cursor.atEnd() || cursor.skip('Z')) {
      return 0;
    }
    boolean west = cursor.skip('-');
    int hours = west || cursor.skip('+') ? cursor.takeNumber(2, MAX_OFFSET_HOURS) : -1;
    boolean hasColons = cursor.skip(':');
    int minutes = hasColons || cursor.atDigit() ? cursor.takeNumber(2, 59) : 0;
    int seconds = hasColons && cursor.skip(':') ? cursor.takeNumber(2, 59) : 0;
    if ((hours | minutes | seconds) < 0) {
      return INVALID;
    }
    return (west ? -1 : 1) * toSeconds(hours, minutes, seconds);
  }

  private static long toSeconds(int hours, int minutes, int seconds) {
    return 3600L * hours + 60L * minutes + seconds;
  }
}
