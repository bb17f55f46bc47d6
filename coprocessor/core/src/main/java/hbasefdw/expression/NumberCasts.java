package hbasefdw.expression;

import hbasefdw.plan.Type.Kind;
import hbasefdw.vector.DecimalValues;
import hbasefdw.vector.Decimals;
import hbasefdw.vector.DoubleValues;
import hbasefdw.vector.Floats;
import hbasefdw.vector.Kernel;
import hbasefdw.vector.LongValues;
import hbasefdw.vector.Types;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;

/** Casts among integers, floats and numerics. */
final class NumberCasts {
  // PostgreSQL makes a numeric of a float by printing it to the digits that its type guarantees.
  private static final MathContext REAL_DIGITS = new MathContext(6, RoundingMode.HALF_EVEN);
  private static final MathContext DOUBLE_DIGITS = new MathContext(15, RoundingMode.HALF_EVEN);

  private NumberCasts() {}

  static Kernel kernel(CallSite site) {
    if (Types.isInteger(site.kindOf(0))) {
      return fromIntegers(site, site.input(0, LongValues.class).values);
    } else if (Types.isFloat(site.kindOf(0))) {
      return fromFloats(site, site.input(0, DoubleValues.class).values);
    }
    DecimalValues source = site.input(0, DecimalValues.class);
    return site.batch.eachRow(
        Types.isInteger(site.kind)
            ? row -> numericToInteger(site, row, source)
            : row -> numericToFloat(site, row, source));
  }

  private static Kernel fromIntegers(CallSite site, long[] source) {
    if (Types.isInteger(site.kind)) {
      return site.batch.eachRow(row -> setInteger(site, row, source[row]));
    } else if (site.kind == Kind.NUMERIC) {
      DecimalValues target = (DecimalValues) site.result;
      return selection -> {
        for (int i = 0; i < selection.size; i++) {
          target.set(selection.rows[i], source[selection.rows[i]], 0);
        }
      };
    }
    double[] target = ((DoubleValues) site.result).values;
    boolean single = site.kind == Kind.FLOAT4;
    return selection -> {
      for (int i = 0; i < selection.size; i++) {
        int row = selection.rows[i];
        target[row] = single ? (double) (float) source[row] : (double) source[row];
      }
    };
  }

  private static Kernel fromFloats(CallSite site, double[] source) {
    if (Types.isInteger(site.kind)) {
      return site.batch.eachRow(
          row -> {
            double rounded = Math.rint(source[row]);
            return rounded >= -0x1p63 && rounded < 0x1p63 && setInteger(site, row, (long) rounded);
          });
    } else if (site.kind == Kind.NUMERIC) {
      DecimalValues target = (DecimalValues) site.result;
      MathContext digits = site.kindOf(0) == Kind.FLOAT4 ? REAL_DIGITS : DOUBLE_DIGITS;
      return site.batch.eachRow(
          row ->
              Double.isFinite(source[row])
                  && target.trySet(row, new BigDecimal(source[row], digits).stripTrailingZeros()));
    }
    double[] target = ((DoubleValues) site.result).values;
    return site.batch.eachRow(
        row -> {
          target[row] = Floats.narrow(source[row], true);
          return Double.isInfinite(source[row]) || Floats.isInRange(target[row], source[row] == 0);
        });
  }

  private static boolean numericToInteger(CallSite site, int row, DecimalValues source) {
    int scale = source.scales[row];
    if (scale != DecimalValues.WIDE && scale <= Decimals.LONG_DIGITS) {
      return setInteger(site, row, Decimals.scaleDown(source.unscaled[row], scale));
    }
    BigInteger rounded = source.get(row).setScale(0, RoundingMode.HALF_UP).unscaledValue();
    return rounded.bitLength() < Long.SIZE && setInteger(site, row, rounded.longValue());
  }

  private static boolean numericToFloat(CallSite site, int row, DecimalValues source) {
    double[] target = ((DoubleValues) site.result).values;
    boolean single = site.kind == Kind.FLOAT4;
    if (Floats.dividesExactly(source.unscaled[row], source.scales[row], single)) {
      target[row] = Floats.divide(source.unscaled[row], source.scales[row], single);
      return true;
    }
    BigDecimal value = source.get(row);
    target[row] = Floats.parse(value.toString(), single);
    return Floats.isInRange(target[row], value.signum() == 0);
  }

  private static boolean setInteger(CallSite site, int row, long value) {
    ((LongValues) site.result).values[row] = value;
    return Types.fits(value, Types.width(site.kind));
  }
}
