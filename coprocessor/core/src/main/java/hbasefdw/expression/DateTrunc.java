package hbasefdw.expression;

import hbasefdw.vector.Batch;
import hbasefdw.vector.Kernel;
import hbasefdw.vector.LongValues;
import hbasefdw.vector.Times;
import hbasefdw.vector.Types;
import hbasefdw.vector.Zone;
import java.util.Optional;

/** date_trunc. Up to an hour it keeps the input's offset; from a day it finds midnight's own. */
final class DateTrunc {
  private final DateUnit unit;
  private final Zone zone;
  private final DayCache starts;

  // Instants that are known to have the last result: a day of them at most, and perhaps none.
  private long periodStart;
  private long periodEnd;
  private long periodResult;

  private DateTrunc(DateUnit unit, Zone zone, Batch batch) {
    this.unit = unit;
    this.zone = zone;
    starts = new DayCache(batch, this::startOfUnit);
  }

  static Kernel kernel(CallSite site) {
    site.require(Types.isTimestamp(site.kind) && site.kindOf(1) == site.kind);
    Zone zone = site.zoneOf(site.kind);
    Optional<DateUnit> unit = DateUnit.of(site).filter(DateUnit::isPeriod);
    if (!unit.isPresent()) {
      return site.batch::handBackAll;
    }
    DateTrunc function = new DateTrunc(unit.get(), zone, site.batch);
    long[] source = site.input(1, LongValues.class).values;
    long[] target = ((LongValues) site.result).values;
    return selection -> {
      int[] rows = selection.rows;
      for (int i = 0; i < selection.size; ) {
        i = function.repeat(source, target, rows, i, selection.size);
        if (i < selection.size) {
          int row = rows[i++];
          target[row] = function.truncate(source[row]);
          if (target[row] == Zone.UNKNOWN) {
            site.batch.handBack(row);
          }
        }
      }
    };
  }

  /** Does the leading rows that have the last result, and returns the index after them. */
  private int repeat(long[] source, long[] target, int[] rows, int from, int to) {
    int i = from;
    for (; i < to && source[rows[i]] >= periodStart && source[rows[i]] < periodEnd; i++) {
      target[rows[i]] = periodResult;
    }
    return i;
  }

  private long truncate(long timestamp) {
    long local = zone.toLocal(timestamp);
    if (local == Zone.UNKNOWN) {
      return Times.isInfiniteTimestamp(timestamp) ? timestamp : Zone.UNKNOWN;
    }
    long start;
    long result;
    if (unit.micros != 0) {
      start = timestamp - Math.floorMod(local, unit.micros);
      result = Zone.ifFinite(start);
    } else {
      start = timestamp - Math.floorMod(local, Times.MICROS_PER_DAY);
      result = starts.get(Math.floorDiv(local, Times.MICROS_PER_DAY));
    }
    // A result that comes twice in a row suggests that the rows are in order of time.
    boolean isRepeated = result == periodResult && result != Zone.UNKNOWN;
    long end = start + (unit.micros != 0 ? unit.micros : Times.MICROS_PER_DAY);
    periodStart = start;
    periodEnd = isRepeated && zone.isSteady(start, end - 1) ? end : start;
    periodResult = result;
    return result;
  }

  private long startOfUnit(long day) {
    long first = Times.toDay(unit.firstDay(Times.toDate(day)));
    return Times.hasTimestamps(first) ? zone.toInstant(first * Times.MICROS_PER_DAY) : Zone.UNKNOWN;
  }
}
