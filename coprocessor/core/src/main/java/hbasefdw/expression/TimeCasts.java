package hbasefdw.expression;

import hbasefdw.plan.Type.Kind;
import hbasefdw.vector.Kernel;
import hbasefdw.vector.LongValues;
import hbasefdw.vector.Times;

/** Casts between two of DATE, TIMESTAMP and TIMESTAMPTZ, by way of the wall-clock time. */
final class TimeCasts {
  private final Kind from;
  private final Kind to;
  private final Zone zone;

  private TimeCasts(CallSite site) {
    from = site.kindOf(0);
    to = site.kind;
    zone = from == Kind.TIMESTAMPTZ || to == Kind.TIMESTAMPTZ ? site.zone() : Zone.UTC;
  }

  static Kernel kernel(CallSite site) {
    TimeCasts cast = new TimeCasts(site);
    long[] source = site.input(0, LongValues.class).values;
    long[] target = ((LongValues) site.result).values;
    return site.batch.eachRow(
        row -> {
          target[row] = cast.convert(source[row]);
          return target[row] != Zone.UNKNOWN;
        });
  }

  private long convert(long value) {
    if (from == Kind.DATE ? Times.isInfiniteDate(value) : Times.isInfiniteTimestamp(value)) {
      long infinity = to == Kind.DATE ? Integer.MAX_VALUE : Long.MAX_VALUE;
      return value > 0 ? infinity : -infinity - 1;
    }
    long local = toLocal(value);
    if (local == Zone.UNKNOWN || to == Kind.TIMESTAMP) {
      return local;
    }
    return to == Kind.DATE ? Math.floorDiv(local, Times.MICROS_PER_DAY) : zone.toInstant(local);
  }

  private long toLocal(long value) {
    if (from == Kind.DATE) {
      return Times.hasTimestamps(value) ? value * Times.MICROS_PER_DAY : Zone.UNKNOWN;
    }
    return from == Kind.TIMESTAMPTZ ? zone.toLocal(value) : value;
  }
}
