package hbasefdw.expression;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import hbasefdw.vector.BytesValues;
import hbasefdw.vector.Times;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** The units of date_trunc and extract, in PostgreSQL's spellings. */
enum DateUnit {
  MICROSECOND(1, "microsecon us usec usecs usecond useconds"),
  MILLISECOND(1000, "millisecon ms msec msecs msecond mseconds"),
  SECOND(Times.MICROS_PER_SECOND, "second seconds s sec secs"),
  MINUTE(60 * Times.MICROS_PER_SECOND, "minute minutes m min mins"),
  HOUR(3600 * Times.MICROS_PER_SECOND, "hour hours h hr hrs"),
  DAY(0, "day days d"),
  WEEK(0, "week weeks w"),
  MONTH(0, "month months mon mons"),
  QUARTER(0, "quarter qtr"),
  YEAR(0, "year years y yr yrs"),
  DECADE(0, "decade decades dec decs"),
  CENTURY(0, "century centuries c cent"),
  MILLENNIUM(0, "millennium millennia mil mils"),
  DAY_OF_WEEK(0, "dow"),
  ISO_DAY_OF_WEEK(0, "isodow"),
  DAY_OF_YEAR(0, "doy"),
  ISO_YEAR(0, "isoyear"),
  EPOCH(0, "epoch"),
  OFFSET(0, "timezone"),
  OFFSET_HOUR(0, "timezone_h"),
  OFFSET_MINUTE(0, "timezone_m");

  /** PostgreSQL ignores the rest of a longer word. */
  private static final int SIGNIFICANT_LETTERS = 10;

  private static final Map<String, DateUnit> BY_SPELLING = new HashMap<>();

  static {
    for (DateUnit unit : values()) {
      unit.spellings().forEach(spelling -> BY_SPELLING.put(spelling, unit));
    }
  }

  /** The unit's length, or 0 unless it is a part of a day. */
  final long micros;

  private final String spellings;

  DateUnit(long micros, String spellings) {
    this.micros = micros;
    this.spellings = spellings;
  }

  /** Returns the unit that a call's first argument names, if that is known here. */
  static Optional<DateUnit> of(CallSite site) {
    site.require(site.isConstant(0));
    BytesValues names = site.textInput(0);
    if (names.nulls[0]) {
      return Optional.empty();
    }
    String name = new String(names.arrays[0], names.offsets[0], names.lengths[0], ISO_8859_1);
    String word =
        name.substring(0, Math.min(name.length(), SIGNIFICANT_LETTERS)).toLowerCase(Locale.ROOT);
    return Optional.ofNullable(BY_SPELLING.get(word));
  }

  /** Whether date_trunc takes it. */
  boolean isPeriod() {
    return compareTo(MILLENNIUM) <= 0;
  }

  private List<String> spellings() {
    return Arrays.asList(spellings.split(" "));
  }

  /** Returns the first day of the calendar unit that holds a date. Year 0 is 1 BC. */
  LocalDate firstDay(LocalDate date) {
    int year = date.getYear();
    switch (this) {
      case WEEK:
        return date.with(DayOfWeek.MONDAY);
      case MONTH:
        return date.withDayOfMonth(1);
      case QUARTER:
        return LocalDate.of(year, date.getMonth().firstMonthOfQuarter(), 1);
      case YEAR:
        return date.withDayOfYear(1);
      case DECADE:
        return LocalDate.ofYearDay(year - Math.floorMod(year, 10), 1);
      case CENTURY:
        return LocalDate.ofYearDay(year - Math.floorMod(year - 1, 100), 1);
      case MILLENNIUM:
        return LocalDate.ofYearDay(year - Math.floorMod(year - 1, 1000), 1);
      default:
        return date;
    }
  }
}
