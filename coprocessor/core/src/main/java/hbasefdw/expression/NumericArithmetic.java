package hbasefdw.expression;

import hbasefdw.plan.Function;
import hbasefdw.vector.Batch;
import hbasefdw.vector.DecimalValues;
import hbasefdw.vector.Decimals;
import hbasefdw.vector.Longs;
import hbasefdw.vector.Selection;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** The arithmetic operators on numerics other than division, with PostgreSQL's display scales. */
final class NumericArithmetic implements BulkKernel {
  /** A result whose magnitude is at most two to this power fits in a long. */
  private static final int SAFE_BITS = Long.SIZE - 2;

  private final Batch batch;
  private final Function operator;
  private final DecimalValues lefts;
  private final DecimalValues rights;
  private final DecimalValues results;

  // For a constant, one row tells as much as all. Null for any other operand.
  private final Selection leftSample;
  private final Selection rightSample;

  NumericArithmetic(CallSite site) {
    batch = site.batch;
    operator = site.call.getFunction();
    lefts = site.input(0, DecimalValues.class);
    rights = site.input(1, DecimalValues.class);
    results = (DecimalValues) site.result;
    leftSample = site.isConstant(0) ? Selection.ofFirstRow() : null;
    rightSample = site.isConstant(1) ? Selection.ofFirstRow() : null;
  }

  @Override
  public boolean tryAll(Selection selection) {
    Selection leftRows = leftSample == null ? selection : leftSample;
    Selection rightRows = rightSample == null ? selection : rightSample;
    int leftScale = lefts.commonScale(leftRows);
    int rightScale = rights.commonScale(rightRows);
    if (operator == Function.MODULO
        || leftScale == DecimalValues.MIXED
        || rightScale == DecimalValues.MIXED) {
      return false;
    }
    int leftBits = Longs.magnitudeBits(lefts.unscaled, leftRows);
    int rightBits = Longs.magnitudeBits(rights.unscaled, rightRows);
    if (operator == Function.MULTIPLY) {
      return leftBits + rightBits <= SAFE_BITS && multiplyAll(selection, leftScale + rightScale);
    }
    int scale = Math.max(leftScale, rightScale);
    if (!isSafeSummand(leftBits, scale - leftScale)
        || !isSafeSummand(rightBits, scale - rightScale)) {
      return false;
    }
    long leftFactor = Decimals.powerOfTen(scale - leftScale);
    long rightFactor =
        Decimals.powerOfTen(scale - rightScale) * (operator == Function.ADD ? 1 : -1);
    Longs.combine(
        lefts.unscaled, leftFactor, rights.unscaled, rightFactor, results.unscaled, selection);
    results.setScales(selection, scale);
    return true;
  }

  private boolean multiplyAll(Selection selection, int scale) {
    if (scale > Decimals.MAX_DIGITS) {
      return false;
    }
    Longs.multiply(lefts.unscaled, rights.unscaled, results.unscaled, selection);
    results.setScales(selection, scale);
    return true;
  }

  /** A zero that is appended takes less than four bits. */
  private static boolean isSafeSummand(int bits, int zeros) {
    return bits + 4 * zeros < SAFE_BITS;
  }

  @Override
  public void apply(Selection selection) {
    for (int i = 0; i < selection.size; i++) {
      int row = selection.rows[i];
      if (!applyNarrow(row) && !applyWide(row)) {
        batch.handBack(row);
      }
    }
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
