package hbasefdw.expression;

import hbasefdw.plan.Function;
import hbasefdw.vector.DecimalValues;
import hbasefdw.vector.Decimals;
import hbasefdw.vector.Kernel;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** The arithmetic operators on numerics other than division, with PostgreSQL's display scales. */
final class NumericArithmetic {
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
    if (leftScale == DecimalValues.WIDE || rightScale == DecimalValues.WIDE) {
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
      default:
        return right.signum() != 0
            && results.trySet(
                row, left.subtract(left.divide(right, 0, RoundingMode.DOWN).multiply(right)));
    }
  }
}
