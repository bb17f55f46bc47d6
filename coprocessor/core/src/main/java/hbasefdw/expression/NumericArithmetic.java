package hbasefdw.expression;

import hbasefdw.plan.Function;
import hbasefdw.vector.DecimalValues;
import hbasefdw.vector.Decimals;
import hbasefdw.vector.Kernel;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** The arithmetic operators on numerics, with PostgreSQL's display scales. */
final class NumericArithmetic {
  /** PostgreSQL holds a numeric in base 10,000, which shows in the scale of a quotient. */
  private static final int DIGITS_PER_LIMB = 4;

  private static final int MIN_QUOTIENT_DIGITS = 16;

  private final Function operator;
  private final DecimalValues lefts;
  private final DecimalValues rights;
  private final DecimalValues results;

  private NumericArithmetic(CallSite site) {
    operator = site.call.getFunction();
    lefts = site.input(0, DecimalValues.class);
    rights = site.input(1, DecimalValues.class);
    results = (DecimalValues) site.result;
  }

  static Kernel kernel(CallSite site) {
    NumericArithmetic arithmetic = new NumericArithmetic(site);
    return selection -> {
      for (int i = 0; i < selection.size; i++) {
        int row = selection.rows[i];
        if (!arithmetic.applyNarrow(row) && !arithmetic.applyWide(row)) {
          site.batch.handBack(row);
        }
      }
    };
  }

  /** Returns false if longs do not suffice. */
  private boolean applyNarrow(int row) {
    int leftScale = lefts.scales[row];
    int rightScale = rights.scales[row];
    if (leftScale == DecimalValues.WIDE
        || rightScale == DecimalValues.WIDE
        || operator == Function.DIVIDE) {
      return false;
    }
    long left = lefts.unscaled[row];
    long right = rights.unscaled[row];
    int scale = leftScale + rightScale;
    if (operator != Function.MULTIPLY) {
      scale = Math.max(leftScale, rightScale);
      left = Decimals.scaleUp(left, scale - leftScale);
      right = Decimals.scaleUp(right, scale - rightScale);
      if (left == Decimals.OVERFLOW || right == Decimals.OVERFLOW) {
        return false;
      }
    }
    long result = Arithmetic.apply(operator, left, right);
    results.set(row, result, scale);
    return result != Decimals.OVERFLOW && scale <= Decimals.MAX_DIGITS;
  }

  private boolean applyWide(int row) {
    BigDecimal left = lefts.get(row);
    BigDecimal right = rights.get(row);
    switch (operator) {
      case ADD:
        return results.trySet(row, left.add(right));
      case SUBTRACT:
        return results.trySet(row, left.subtract(right));
      case MULTIPLY:
        return results.trySet(row, left.multiply(right));
      case DIVIDE:
        return right.signum() != 0
            && results.trySet(
                row, left.divide(right, quotientScale(left, right), RoundingMode.HALF_UP));
      default:
        return right.signum() != 0
            && results.trySet(
                row, left.subtract(left.divide(right, 0, RoundingMode.DOWN).multiply(right)));
    }
  }

  /** PostgreSQL's select_div_scale: sixteen significant digits, and no less than either scale. */
  private static int quotientScale(BigDecimal dividend, BigDecimal divisor) {
    int weight = weight(dividend) - weight(divisor);
    if (firstLimb(dividend) <= firstLimb(divisor)) {
      weight--;
    }
    return Math.max(
        MIN_QUOTIENT_DIGITS - weight * DIGITS_PER_LIMB,
        Math.max(dividend.scale(), divisor.scale()));
  }

  /** Returns the power of 10,000 of the first limb that is not zero. */
  private static int weight(BigDecimal value) {
    return value.signum() == 0
        ? 0
        : Math.floorDiv(value.precision() - value.scale() - 1, DIGITS_PER_LIMB);
  }

  private static int firstLimb(BigDecimal value) {
    return value.abs().scaleByPowerOfTen(-weight(value) * DIGITS_PER_LIMB).intValue();
  }
}
