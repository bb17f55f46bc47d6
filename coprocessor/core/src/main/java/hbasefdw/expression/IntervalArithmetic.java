package hbasefdw.expression;

import hbasefdw.plan.Function;
import hbasefdw.plan.Type.Kind;
import hbasefdw.vector.DoubleValues;
import hbasefdw.vector.IntervalValues;
import hbasefdw.vector.Kernel;
import hbasefdw.vector.Times;

/** The operators that start from an interval and give one. */
final class IntervalArithmetic {
  private final IntervalValues operands;
  private final IntervalValues results;
  private final Function operator;

  private IntervalArithmetic(CallSite site) {
    operands = site.input(0, Kind.INTERVAL, IntervalValues.class);
    results = site.output(Kind.INTERVAL, IntervalValues.class);
    operator = site.call.getFunction();
  }

  static Kernel kernel(CallSite site) {
    IntervalArithmetic arithmetic = new IntervalArithmetic(site);
    Function operator = arithmetic.operator;
    if (operator == Function.ADD || operator == Function.SUBTRACT) {
      IntervalValues others = site.input(1, Kind.INTERVAL, IntervalValues.class);
      return site.batch.eachRow(row -> arithmetic.add(row, others));
    }
    site.require(operator == Function.MULTIPLY || operator == Function.DIVIDE);
    double[] factors = site.input(1, Kind.FLOAT8, DoubleValues.class).values;
    return site.batch.eachRow(row -> arithmetic.scale(row, factors[row]));
  }

  static Kernel negation(CallSite site) {
    return site.batch.eachRow(new IntervalArithmetic(site)::negate);
  }

  private boolean negate(int row) {
    return results.trySet(
        row, -(long) operands.months[row], -(long) operands.days[row], -operands.micros[row]);
  }

  private boolean add(int row, IntervalValues others) {
    return results.trySet(
        row,
        Arithmetic.apply(operator, operands.months[row], others.months[row]),
        Arithmetic.apply(operator, operands.days[row], others.days[row]),
        Arithmetic.apply(operator, operands.micros[row], others.micros[row]));
  }

  /** Fractions of months pass down to days, and of days to time, rounded as in PostgreSQL. */
  private boolean scale(int row, double factor) {
    double months = apply(operands.months[row], factor);
    double days = apply(operands.days[row], factor);
    // Also false for the NaN or infinity of a division by zero.
    if (!(Math.abs(months) < Integer.MAX_VALUE && Math.abs(days) < Integer.MAX_VALUE / 2.0)) {
      return false;
    }
    double extraDays = toSixPlaces((months - (int) months) * Times.DAYS_PER_MONTH);
    double seconds =
        toSixPlaces((days - (int) days + extraDays - (int) extraDays) * Times.SECONDS_PER_DAY);
    long carriedDays = (long) (seconds / Times.SECONDS_PER_DAY);
    seconds -= (double) (carriedDays * Times.SECONDS_PER_DAY);
    double micros =
        Math.rint(apply((double) operands.micros[row], factor) + seconds * Times.MICROS_PER_SECOND);
    return Math.abs(micros) < 0x1p63
        && results.trySet(
            row, (int) months, (int) days + carriedDays + (int) extraDays, (long) micros);
  }

  private double apply(double field, double factor) {
    return operator == Function.MULTIPLY ? field * factor : field / factor;
  }

  private static double toSixPlaces(double value) {
    return Math.rint(value * 1e6) / 1e6;
  }
}
