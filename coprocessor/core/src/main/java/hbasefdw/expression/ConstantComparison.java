package hbasefdw.expression;

import hbasefdw.vector.DecimalValues;
import hbasefdw.vector.DoubleValues;
import hbasefdw.vector.LongValues;
import hbasefdw.vector.Selection;
import hbasefdw.vector.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.function.IntPredicate;

/** A comparison of a number or a time with a constant. As a condition, it is one loop. */
final class ConstantComparison extends Evaluator {
  private final Evaluator general;
  private final Evaluator operand;
  private final Values constant;
  private final IntPredicate holds;

  private LongRange range;

  /** For numerics, the scale of the digits that the range is of. */
  private int rangeScale = DecimalValues.MIXED;

  private ConstantComparison(
      Evaluator general, Evaluator operand, Values constant, IntPredicate holds) {
    super(general.kind, general.result);
    this.general = general;
    this.operand = operand;
    this.constant = constant;
    this.holds = holds;
    if (constant instanceof LongValues) {
      range = around(((LongValues) constant).values[0], true);
    } else if (constant instanceof DoubleValues) {
      range = around(DoubleValues.rank(((DoubleValues) constant).values[0]), true);
    }
  }

  /** Returns {@code general}, which evaluates the comparison, unless it is of this form. */
  static Evaluator specialize(CallSite site, Evaluator general, IntPredicate holds) {
    int side = site.isConstant(1) ? 1 : 0;
    Values constant = site.argument(side).result;
    boolean isNumber =
        constant instanceof LongValues
            || constant instanceof DoubleValues
            || constant instanceof DecimalValues;
    if (!site.isConstant(side) || !isNumber || constant.nulls[0]) {
      return general;
    }
    return new ConstantComparison(
        general,
        site.argument(1 - side),
        constant,
        side == 1 ? holds : order -> holds.test(-order));
  }

  @Override
  public void evaluate(Selection selection) {
    general.evaluate(selection);
  }

  @Override
  public void filter(Selection selection) {
    operand.evaluate(selection);
    Values values = operand.result;
    if (values instanceof LongValues) {
      range.filter(((LongValues) values).values, values.nulls, selection);
    } else if (values instanceof DoubleValues) {
      range.filter(((DoubleValues) values).values, values.nulls, selection);
    } else {
      filterNumerics((DecimalValues) values, selection);
    }
  }

  private void filterNumerics(DecimalValues values, Selection selection) {
    int scale = values.commonScale(selection);
    if (scale == DecimalValues.MIXED) {
      selection.selectWhere(selection, values.nulls, false);
      selection.retain(row -> holds.test(values.compare(row, constant, 0)));
      return;
    }
    if (scale != rangeScale) {
      rangeScale = scale;
      range = around(((DecimalValues) constant).get(0).movePointRight(scale));
    }
    range.filter(values.unscaled, values.nulls, selection);
  }

  private LongRange around(BigDecimal digits) {
    BigDecimal floor = digits.setScale(0, RoundingMode.FLOOR);
    BigInteger whole = floor.unscaledValue();
    if (whole.bitLength() >= Long.SIZE) {
      return allOrNone(holds.test(-whole.signum()));
    }
    return around(whole.longValue(), floor.compareTo(digits) == 0);
  }

  /** Unless {@code exact}, the constant lies between {@code floor} and the next long. */
  private LongRange around(long floor, boolean exact) {
    boolean below = holds.test(-1);
    boolean at = holds.test(exact ? 0 : -1);
    boolean above = holds.test(1);
    if (below == at && at == above) {
      return allOrNone(at);
    }
    LongRange likeFloor =
        LongRange.between(
            below == at ? Long.MIN_VALUE : floor, above == at ? Long.MAX_VALUE : floor);
    return at ? likeFloor : likeFloor.inverted();
  }

  private static LongRange allOrNone(boolean all) {
    return all ? LongRange.ALL : LongRange.ALL.inverted();
  }
}
