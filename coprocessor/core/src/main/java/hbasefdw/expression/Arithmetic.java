package hbasefdw.expression;

import hbasefdw.plan.Function;
import hbasefdw.plan.Type.Kind;
import hbasefdw.vector.Decimals;
import hbasefdw.vector.DoubleValues;
import hbasefdw.vector.Floats;
import hbasefdw.vector.Kernel;
import hbasefdw.vector.Types;

/** The arithmetic operators. Overflow, underflow and division by zero are handed back. */
final class Arithmetic {
  private Arithmetic() {}

  static Kernel kernel(CallSite site) {
    if (site.kindOf(0) == Kind.INTERVAL) {
      return IntervalArithmetic.kernel(site);
    } else if (Types.isDateOrTimestamp(site.kindOf(0))) {
      return TimeArithmetic.kernel(site);
    }
    site.require(isOperand(site.kindOf(0), site.kind) && isOperand(site.kindOf(1), site.kind));
    switch (Types.family(site.kind)) {
      case INT8:
        return new IntegerArithmetic(site);
      case FLOAT8:
        site.require(site.call.getFunction() != Function.MODULO);
        return floats(site);
      case NUMERIC:
        return site.call.getFunction() == Function.DIVIDE
            ? NumericDivision.divide(site)
            : new NumericArithmetic(site);
      default:
        throw site.mismatch();
    }
  }

  /** An integer of any width will do, since the result is checked. */
  private static boolean isOperand(Kind operand, Kind result) {
    return Types.widensTo(operand, result) || (Types.isInteger(operand) && Types.isInteger(result));
  }

  /** Returns OVERFLOW also for a division by zero, and for the least bigint as a summand. */
  static long apply(Function operator, long left, long right) {
    if (operator == Function.MULTIPLY) {
      return Decimals.multiply(left, right);
    } else if (operator == Function.ADD) {
      return Decimals.add(left, right);
    } else if (operator == Function.SUBTRACT) {
      return Decimals.add(left, -right);
    } else if (right == 0) {
      return Decimals.OVERFLOW;
    }
    return operator == Function.DIVIDE ? left / right : left % right;
  }

  private static Kernel floats(CallSite site) {
    double[] lefts = site.input(0, DoubleValues.class).values;
    double[] rights = site.input(1, DoubleValues.class).values;
    double[] results = ((DoubleValues) site.result).values;
    Function operator = site.call.getFunction();
    boolean single = site.kind == Kind.FLOAT4;
    boolean isSum = operator == Function.ADD || operator == Function.SUBTRACT;
    return selection -> {
      for (int i = 0; i < selection.size; i++) {
        int row = selection.rows[i];
        double left = lefts[row];
        double right = rights[row];
        // A double has over twice a real's digits, so rounding twice gives the real's own result.
        double result = Floats.narrow(apply(operator, left, right), single);
        results[row] = result;
        if (!Floats.isInRange(result, isSum || left == 0 || right == 0)
            || (operator == Function.DIVIDE && right == 0)) {
          site.batch.handBack(row);
        }
      }
    };
  }

  private static double apply(Function operator, double left, double right) {
    if (operator == Function.MULTIPLY) {
      return left * right;
    } else if (operator == Function.ADD) {
      return left + right;
    }
    return operator == Function.SUBTRACT ? left - right : left / right;
  }
}
