package hbasefdw.expression;

import hbasefdw.plan.Type.Kind;
import hbasefdw.vector.DecimalValues;
import hbasefdw.vector.Kernel;
import hbasefdw.vector.LongValues;
import hbasefdw.vector.Types;

/** Negation, abs and sign. */
final class Signs {
  private Signs() {}

  static Kernel negation(CallSite site) {
    return site.kind == Kind.INTERVAL ? IntervalArithmetic.negation(site) : negate(site, true);
  }

  static Kernel abs(CallSite site) {
    return negate(site, false);
  }

  /** Negates every value if {@code always}, and otherwise those below zero. */
  private static Kernel negate(CallSite site, boolean always) {
    switch (Types.family(site.kind)) {
      case INT8:
        return negateIntegers(site, always);
      case FLOAT8:
        return site.eachFloat(always ? value -> -value : Math::abs);
      case NUMERIC:
        return negateNumerics(site, always);
      default:
        throw site.mismatch();
    }
  }

  private static Kernel negateIntegers(CallSite site, boolean always) {
    long[] operands = site.longInput(0, site.kind);
    long[] results = ((LongValues) site.result).values;
    int width = Types.width(site.kind);
    return site.batch.eachRow(
        row -> {
          results[row] = always ? -operands[row] : Math.abs(operands[row]);
          return operands[row] != Long.MIN_VALUE && Types.fits(results[row], width);
        });
  }

  private static Kernel negateNumerics(CallSite site, boolean always) {
    DecimalValues operands = site.input(0, Kind.NUMERIC, DecimalValues.class);
    DecimalValues results = (DecimalValues) site.result;
    return site.batch.eachRow(
        row -> {
          if (!always && operands.signum(row) >= 0) {
            results.copy(row, operands, row);
          } else if (operands.scales[row] == DecimalValues.WIDE
              || operands.unscaled[row] == Long.MIN_VALUE) {
            results.set(row, operands.get(row).negate());
          } else {
            results.set(row, -operands.unscaled[row], operands.scales[row]);
          }
          return true;
        });
  }

  static Kernel sign(CallSite site) {
    if (site.kind != Kind.NUMERIC) {
      // Unlike Math.signum, it is 0 for NaN and for -0.
      return site.eachFloat(value -> value > 0 ? 1 : value < 0 ? -1 : 0);
    }
    DecimalValues operands = site.input(0, Kind.NUMERIC, DecimalValues.class);
    DecimalValues results = (DecimalValues) site.result;
    return site.batch.eachRow(
        row -> {
          results.set(row, operands.signum(row), 0);
          return true;
        });
  }
}
