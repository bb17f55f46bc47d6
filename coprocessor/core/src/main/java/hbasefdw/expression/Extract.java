package hbasefdw.expression;

import hbasefdw.plan.Type.Kind;
import hbasefdw.vector.DecimalValues;
import hbasefdw.vector.Decimals;
import hbasefdw.vector.DoubleValues;
import hbasefdw.vector.IntervalValues;
import hbasefdw.vector.Kernel;
import hbasefdw.vector.Times;
import hbasefdw.vector.Types;
import hbasefdw.vector.Zone;
import java.time.LocalDate;
import java.time.temporal.IsoFields;
import java.util.function.IntToLongFunction;

/**
 * extract and date_part. A field is found as a long, in microseconds if it has a fraction, or is
 * Zone.UNKNOWN: for an infinite time, and for a field that the type lacks.
 */
final class Extract {
  private static final long MICROS_PER_MINUTE = DateUnit.MINUTE.micros;
  private static final long MICROS_PER_HOUR = DateUnit.HOUR.micros;
  private static final int MONTHS_PER_YEAR = 12;
  private static final long SECONDS_PER_MONTH = Times.DAYS_PER_MONTH * Times.SECONDS_PER_DAY;

  /** 365.25 days. */
  private static final long SECONDS_PER_YEAR = 31_557_600;

  private final DateUnit unit;
  private final Kind from;
  private final Zone zone;
  private final DayCache calendarFields;

  private Extract(CallSite site, DateUnit unit) {
    this.unit = unit;
    from = site.kindOf(1);
    zone = site.zoneOf(from);
    calendarFields = new DayCache(site.batch, this::ofDay);
  }

  static Kernel kernel(CallSite site) {
    site.require(site.kind == Kind.NUMERIC || site.kind == Kind.FLOAT8);
    site.require(Types.isDateOrTimestamp(site.kindOf(1)) || site.kindOf(1) == Kind.INTERVAL);
    return DateUnit.of(site)
        .map(unit -> new Extract(site, unit).bind(site))
        .orElse(site.batch::handBackAll);
  }

  private Kernel bind(CallSite site) {
    if (from == Kind.INTERVAL) {
      IntervalValues intervals = site.input(1, IntervalValues.class);
      return site.kind == Kind.FLOAT8 && unit == DateUnit.EPOCH
          ? floatSeconds(site, intervals)
          : store(
              site,
              row -> ofInterval(intervals.months[row], intervals.days[row], intervals.micros[row]));
    }
    long[] times = site.longInput(1, from);
    return store(
        site, from == Kind.DATE ? row -> ofDate(times[row]) : row -> ofTimestamp(times[row]));
  }

  private Kernel store(CallSite site, IntToLongFunction fields) {
    boolean isSeconds = unit == DateUnit.SECOND || (unit == DateUnit.EPOCH && from != Kind.DATE);
    int scale = isSeconds ? Times.FRACTION_DIGITS : unit == DateUnit.MILLISECOND ? 3 : 0;
    if (site.kind == Kind.NUMERIC) {
      DecimalValues results = (DecimalValues) site.result;
      return site.batch.eachRow(
          row -> {
            results.set(row, fields.applyAsLong(row), scale);
            return results.unscaled[row] != Zone.UNKNOWN;
          });
    }
    double[] results = ((DoubleValues) site.result).values;
    return site.batch.eachRow(
        row -> {
          long field = fields.applyAsLong(row);
          results[row] = toFloat(field, Decimals.powerOfTen(scale));
          return field != Zone.UNKNOWN;
        });
  }

  /** Rounds where PostgreSQL does: it divides a second's fraction by itself, but not an epoch's. */
  private double toFloat(long field, long divisor) {
    long fraction =
        divisor == 1 || unit == DateUnit.EPOCH ? field : field % Times.MICROS_PER_SECOND;
    long whole = (field - fraction) / divisor;
    return (double) whole + (double) fraction / (double) divisor;
  }

  private long ofDate(long day) {
    if (Times.isInfiniteDate(day)) {
      return Zone.UNKNOWN;
    }
    return unit == DateUnit.EPOCH
        ? (day + Times.EPOCH_DAY) * Times.SECONDS_PER_DAY
        : calendarFields.get(day);
  }

  private long ofTimestamp(long timestamp) {
    if (unit == DateUnit.EPOCH) {
      boolean fits = timestamp != Long.MIN_VALUE && timestamp < Long.MAX_VALUE - Times.EPOCH_MICROS;
      return fits ? timestamp + Times.EPOCH_MICROS : Zone.UNKNOWN;
    }
    long local = zone.toLocal(timestamp);
    if (local == Zone.UNKNOWN) {
      return Zone.UNKNOWN;
    } else if (unit.micros != 0) {
      return ofClock(Math.floorMod(local, Times.MICROS_PER_DAY));
    }
    long offset = local - timestamp;
    switch (unit) {
      case OFFSET:
        return ifZoned(offset / Times.MICROS_PER_SECOND);
      case OFFSET_HOUR:
        return ifZoned(offset / MICROS_PER_HOUR);
      case OFFSET_MINUTE:
        return ifZoned(offset % MICROS_PER_HOUR / MICROS_PER_MINUTE);
      default:
        return calendarFields.get(Math.floorDiv(local, Times.MICROS_PER_DAY));
    }
  }

  private long ifZoned(long field) {
    return from == Kind.TIMESTAMPTZ ? field : Zone.UNKNOWN;
  }

  private long ofClock(long micros) {
    if (unit == DateUnit.HOUR) {
      return micros / MICROS_PER_HOUR;
    }
    return unit == DateUnit.MINUTE
        ? micros % MICROS_PER_HOUR / MICROS_PER_MINUTE
        : micros % MICROS_PER_MINUTE;
  }

  private long ofDay(long day) {
    LocalDate date = Times.toDate(day);
    switch (unit) {
      case DAY:
        return date.getDayOfMonth();
      case DAY_OF_WEEK:
        return date.getDayOfWeek().getValue() % 7;
      case ISO_DAY_OF_WEEK:
        return date.getDayOfWeek().getValue();
      case DAY_OF_YEAR:
        return date.getDayOfYear();
      case WEEK:
        return date.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR);
      case MONTH:
        return date.getMonthValue();
      case QUARTER:
        return date.get(IsoFields.QUARTER_OF_YEAR);
      case YEAR:
        return ordinal(date.getYear(), 1);
      case ISO_YEAR:
        return ordinal(date.get(IsoFields.WEEK_BASED_YEAR), 1);
      case DECADE:
        return Math.floorDiv(date.getYear(), 10);
      case CENTURY:
        return ordinal(date.getYear(), 100);
      case MILLENNIUM:
        return ordinal(date.getYear(), 1000);
      default:
        return Zone.UNKNOWN;
    }
  }

  /** Numbers spans of years from 1 AD upwards and from 1 BC, which is year 0, downwards. */
  private static int ordinal(int year, int span) {
    return Math.floorDiv(year - 1, span) + (year > 0 ? 1 : 0);
  }

  private long ofInterval(int months, int days, long micros) {
    int years = months / MONTHS_PER_YEAR;
    int month = months % MONTHS_PER_YEAR;
    switch (unit) {
      case DAY:
        return days;
      case MONTH:
        return month;
      case QUARTER:
        // PostgreSQL 18 changed that of a negative interval.
        return months < 0 ? Zone.UNKNOWN : month / 3 + 1L;
      case YEAR:
        return years;
      case DECADE:
        return years / 10;
      case CENTURY:
        return years / 100;
      case MILLENNIUM:
        return years / 1000;
      case EPOCH:
        long seconds =
            years * SECONDS_PER_YEAR + month * SECONDS_PER_MONTH + days * Times.SECONDS_PER_DAY;
        long total = Decimals.add(Decimals.multiply(seconds, Times.MICROS_PER_SECOND), micros);
        return total == Decimals.OVERFLOW ? Zone.UNKNOWN : total;
      default:
        return unit.micros == 0 ? Zone.UNKNOWN : ofClock(micros);
    }
  }

  /** The epoch of intervals as a float, which PostgreSQL adds up term by term. */
  private static Kernel floatSeconds(CallSite site, IntervalValues intervals) {
    double[] results = ((DoubleValues) site.result).values;
    return site.batch.eachRow(
        row -> {
          int years = intervals.months[row] / MONTHS_PER_YEAR;
          int months = intervals.months[row] % MONTHS_PER_YEAR;
          results[row] =
              (double) intervals.micros[row] / Times.MICROS_PER_SECOND
                  + (double) SECONDS_PER_YEAR * years
                  + (double) SECONDS_PER_MONTH * months
                  + (double) Times.SECONDS_PER_DAY * intervals.days[row];
          return true;
        });
  }
}
