package hbasefdw.expression;

import hbasefdw.plan.Type.Kind;
import hbasefdw.vector.DecimalValues;
import hbasefdw.vector.Decimals;
import hbasefdw.vector.Kernel;
import java.math.RoundingMode;
import java.util.function.DoubleUnaryOperator;

/** round, trunc, floor and ceil. A float's half rounds to even, and a numeric's away from zero. */
final class Rounding {
  private final RoundingMode mode;
  private final DecimalValues operands;
  private final DecimalValues results;

  private Rounding(CallSite site, RoundingMode mode) {
    this.mode = mode;
    operands = site.input(0, Kind.NUMERIC, DecimalValues.class);
    results = (DecimalValues) site.result;
  }

  static Kernel kernel(CallSite site, RoundingMode mode) {
    if (site.kind != Kind.NUMERIC) {
      return site.eachFloat(ofFloats(mode));
    }
    Rounding rounding = new Rounding(site, mode);
    long[] scales =
        site.arity() == 2 ? site.longInput(1, Kind.INT4) : new long[site.batch.capacity];
    return site.batch.eachRow(
        row ->
            Math.abs(scales[row]) <= Decimals.MAX_DIGITS && rounding.round(row, (int) scales[row]));
  }

  private static DoubleUnaryOperator ofFloats(RoundingMode mode) {
    switch (mode) {
      case FLOOR:
        return Math::floor;
      case CEILING:
        return Math::ceil;
      case DOWN:
        return value -> value < 0 ? Math.ceil(value) : Math.floor(value);
      default:
        return Math::rint;
    }
  }

  private boolean round(int row, int scale) {
    int excess = operands.scales[row] - scale;
    if (operands.scales[row] != DecimalValues.WIDE && excess <= Decimals.LONG_DIGITS) {
      long digits =
          excess > 0 ? dropDigits(operands.unscaled[row], excess) : operands.unscaledAt(row, scale);
      long result = scale < 0 ? Decimals.scaleUp(digits, -scale) : digits;
      if (result != Decimals.OVERFLOW) {
        results.set(row, result, Math.max(scale, 0));
        return true;
      }
    }
    return results.trySet(row, operands.get(row).setScale(scale, mode));
  }

  private long dropDigits(long unscaled, int count) {
    long divisor = Decimals.powerOfTen(count);
    switch (mode) {
      case FLOOR:
        return Math.floorDiv(unscaled, divisor);
      case CEILING:
        return unscaled / divisor + (unscaled % divisor > 0 ? 1 : 0);
      case DOWN:
        return unscaled / divisor;
      default:
        return Decimals.scaleDown(unscaled, count);
    }
  }
}
