package hbasefdw.expression;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import hbasefdw.plan.Type.Kind;
import hbasefdw.vector.BytesValues;
import hbasefdw.vector.Kernel;
import hbasefdw.vector.LongValues;
import hbasefdw.vector.Times;
import hbasefdw.vector.Types;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Optional;

/** date_trunc. Up to an hour it keeps the input's offset; from a day it finds midnight's own. */
final class DateTrunc {
  private final DateUnit unit;
  private final Zone zone;

  // Results by local day, direct-mapped, so that unordered rows too seldom need the calendar.
  private final long[] cachedDays;
  private final long[] cachedResults;

  private DateTrunc(DateUnit unit, Zone zone, int batchCapacity) {
    this.unit = unit;
    this.zone = zone;
    cachedDays = new long[2 * Integer.highestOneBit(batchCapacity)];
    cachedResults = new long[cachedDays.length];
    Arrays.fill(cachedDays, Long.MIN_VALUE);
  }

  static Kernel kernel(CallSite site) {
    site.require(site.isConstant(0) && site.kindOf(0) == Kind.TEXT);
    site.require(Types.isTimestamp(site.kind) && site.kindOf(1) == site.kind);
    Zone zone = site.kind == Kind.TIMESTAMPTZ ? site.zone() : Zone.UTC;
    BytesValues name = site.input(0, BytesValues.class);
    Optional<DateUnit> unit =
        name.nulls[0]
            ? Optional.empty()
            : DateUnit.named(
                new String(name.arrays[0], name.offsets[0], name.lengths[0], ISO_8859_1));
    if (!unit.isPresent()) {
      return site.batch::handBackAll;
    }
    DateTrunc function = new DateTrunc(unit.get(), zone, site.batch.capacity);
    long[] source = site.input(1, LongValues.class).values;
    long[] target = ((LongValues) site.result).values;
    return selection -> {
      for (int i = 0; i < selection.size; i++) {
        int row = selection.rows[i];
        target[row] = function.truncate(source[row]);
        if (target[row] == Zone.UNKNOWN) {
          site.batch.handBack(row);
        }
      }
    };
  }

  private long truncate(long timestamp) {
    long local = zone.toLocal(timestamp);
    if (local == Zone.UNKNOWN) {
      return Times.isInfiniteTimestamp(timestamp) ? timestamp : Zone.UNKNOWN;
    }
    if (unit.micros != 0) {
      long truncated = timestamp - Math.floorMod(local, unit.micros);
      return Times.isFiniteTimestamp(truncated) ? truncated : Zone.UNKNOWN;
    }
    long day = Math.floorDiv(local, Times.MICROS_PER_DAY);
    int slot = (int) day & (cachedDays.length - 1);
    if (cachedDays[slot] != day) {
      cachedDays[slot] = day;
      cachedResults[slot] = startOfUnit(day);
    }
    return cachedResults[slot];
  }

  private long startOfUnit(long day) {
    LocalDate date = LocalDate.ofEpochDay(day + Times.EPOCH_DAY);
    long first = unit.firstDay(date).toEpochDay() - Times.EPOCH_DAY;
    return Times.hasTimestamps(first) ? zone.toInstant(first * Times.MICROS_PER_DAY) : Zone.UNKNOWN;
  }
}
