package hbasefdw.expression;

import hbasefdw.plan.Function;
import hbasefdw.vector.Batch;
import hbasefdw.vector.Decimals;
import hbasefdw.vector.LongValues;
import hbasefdw.vector.Longs;
import hbasefdw.vector.Selection;
import hbasefdw.vector.Types;

/** The arithmetic operators on integers. */
final class IntegerArithmetic implements BulkKernel {
  private final Batch batch;
  private final Function operator;
  private final long[] lefts;
  private final long[] rights;
  private final long[] results;
  private final int width;

  IntegerArithmetic(CallSite site) {
    batch = site.batch;
    operator = site.call.getFunction();
    lefts = site.input(0, LongValues.class).values;
    rights = site.input(1, LongValues.class).values;
    results = ((LongValues) site.result).values;
    width = Types.width(site.kind);
  }

  @Override
  public boolean tryAll(Selection selection) {
    if (operator == Function.DIVIDE || operator == Function.MODULO) {
      return false;
    }
    int leftBits = Longs.magnitudeBits(lefts, selection);
    int rightBits = Longs.magnitudeBits(rights, selection);
    int bits =
        operator == Function.MULTIPLY ? leftBits + rightBits : Math.max(leftBits, rightBits) + 1;
    if (bits >= Byte.SIZE * width - 1) {
      return false;
    }
    if (operator == Function.MULTIPLY) {
      Longs.multiply(lefts, rights, results, selection);
    } else {
      Longs.combine(lefts, 1, rights, operator == Function.ADD ? 1 : -1, results, selection);
    }
    return true;
  }

  @Override
  public void apply(Selection selection) {
    for (int i = 0; i < selection.size; i++) {
      int row = selection.rows[i];
      long result = Arithmetic.apply(operator, lefts[row], rights[row]);
      results[row] = result;
      if (result == Decimals.OVERFLOW || !Types.fits(result, width)) {
        batch.handBack(row);
      }
    }
  }
}
