package hbasefdw.expression;

import hbasefdw.plan.Type.Kind;
import hbasefdw.vector.DecimalValues;
import hbasefdw.vector.Decimals;
import hbasefdw.vector.DoubleValues;
import hbasefdw.vector.Kernel;
import hbasefdw.vector.LongValues;
import hbasefdw.vector.Types;
import hbasefdw.vector.Values;
import java.math.BigDecimal;
import java.math.RoundingMode;

/**
 * width_bucket. Rounding decides a value at a bucket's edge, and PostgreSQL's versions round
 * differently, so a value on which they disagree is handed back.
 */
final class WidthBucket {
  private static final long UNSURE = Decimals.OVERFLOW;

  private final Values operands;
  private final Values firsts;
  private final Values lasts;
  private final long[] counts;

  private WidthBucket(CallSite site) {
    Kind kind = site.kindOf(0);
    site.require(kind == Kind.NUMERIC || kind == Kind.FLOAT8);
    operands = site.input(0, Values.class);
    firsts = site.input(1, kind, Values.class);
    lasts = site.input(2, kind, Values.class);
    counts = site.longInput(3, Kind.INT4);
  }

  static Kernel kernel(CallSite site) {
    WidthBucket buckets = new WidthBucket(site);
    long[] results = site.output(Kind.INT4, LongValues.class).values;
    return site.batch.eachRow(
        row -> {
          results[row] = buckets.find(row);
          return Types.fits(results[row], Integer.BYTES);
        });
  }

  private long find(int row) {
    int direction = lasts.compare(row, firsts, row);
    boolean isFloat = operands instanceof DoubleValues;
    if (counts[row] <= 0 || direction == 0 || (isFloat && !areFinite(row))) {
      return UNSURE;
    } else if (operands.compare(row, firsts, row) == -direction) {
      return 0;
    } else if (operands.compare(row, lasts, row) != -direction) {
      return counts[row] + 1;
    }
    return isFloat ? amongFloats(row) : amongNumerics(row);
  }

  private static double at(Values floats, int row) {
    return ((DoubleValues) floats).values[row];
  }

  private boolean areFinite(int row) {
    return Double.isFinite(at(operands, row)) && Double.isFinite(at(lasts, row) - at(firsts, row));
  }

  private long amongFloats(int row) {
    double first = at(firsts, row);
    double offset = at(operands, row) - first;
    double width = at(lasts, row) - first;
    double count = (double) counts[row];
    long multipliedFirst = (long) (count * offset / width + 1);
    long dividedFirst = Math.min((long) (count * (offset / width)) + 1, counts[row]);
    return multipliedFirst == dividedFirst ? dividedFirst : UNSURE;
  }

  private long amongNumerics(int row) {
    DecimalValues operand = (DecimalValues) operands;
    DecimalValues first = (DecimalValues) firsts;
    DecimalValues last = (DecimalValues) lasts;
    int scale = Math.max(operand.scales[row], Math.max(first.scales[row], last.scales[row]));
    long origin = -first.unscaledAt(row, scale);
    long offset = Decimals.add(operand.unscaledAt(row, scale), origin);
    long width = Decimals.add(last.unscaledAt(row, scale), origin);
    long scaled = Decimals.multiply(offset, counts[row]);
    if (offset != UNSURE && width != UNSURE && scaled != UNSURE) {
      long before = NumericDivision.floorOfQuotient(scaled, width);
      if (before != UNSURE) {
        return before + 1;
      }
    }
    BigDecimal start = first.get(row);
    BigDecimal dividend =
        operand.get(row).subtract(start).multiply(BigDecimal.valueOf(counts[row]));
    BigDecimal divisor = last.get(row).subtract(start);
    long exact = dividend.divide(divisor, 0, RoundingMode.FLOOR).longValue();
    long rounded = NumericDivision.floorOfQuotient(dividend, divisor).longValue();
    return exact == rounded ? exact + 1 : UNSURE;
  }
}
