package hbasefdw.expression;

import hbasefdw.plan.Type.Kind;
import hbasefdw.vector.DecimalValues;
import hbasefdw.vector.Decimals;
import hbasefdw.vector.Kernel;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.function.BinaryOperator;
import java.util.function.LongBinaryOperator;

/** Division of numerics. PostgreSQL rounds a quotient to sixteen significant digits or more. */
final class NumericDivision {
  /** PostgreSQL holds a numeric in base 10,000, which shows in the scale of a quotient. */
  private static final int DIGITS_PER_LIMB = 4;

  private static final int LIMB_BASE = 10_000;
  private static final int MIN_QUOTIENT_DIGITS = 16;

  private final DecimalValues dividends;
  private final DecimalValues divisors;
  private final DecimalValues results;

  private NumericDivision(CallSite site) {
    dividends = site.input(0, Kind.NUMERIC, DecimalValues.class);
    divisors = site.input(1, Kind.NUMERIC, DecimalValues.class);
    results = site.output(Kind.NUMERIC, DecimalValues.class);
  }

  static Kernel divide(CallSite site) {
    NumericDivision division = new NumericDivision(site);
    return site.batch.eachRow(
        row -> division.divideNarrow(row) || division.applyWide(row, NumericDivision::quotient));
  }

  /** PostgreSQL's div, which truncates the exact quotient. */
  static Kernel div(CallSite site) {
    return wholeQuotients(
        site,
        (dividend, divisor) -> dividend / divisor,
        (dividend, divisor) -> dividend.divide(divisor, 0, RoundingMode.DOWN));
  }

  static Kernel floorDivide(CallSite site) {
    return wholeQuotients(site, NumericDivision::floorOfQuotient, NumericDivision::floorOfQuotient);
  }

  private static Kernel wholeQuotients(
      CallSite site, LongBinaryOperator narrow, BinaryOperator<BigDecimal> wide) {
    NumericDivision division = new NumericDivision(site);
    return site.batch.eachRow(
        row -> division.applyAligned(row, narrow) || division.applyWide(row, wide));
  }

  /** Returns floor(dividend / divisor), or OVERFLOW if rounding the quotient might change that. */
  static long floorOfQuotient(long dividend, long divisor) {
    long quotient = dividend / divisor;
    long remainder = Math.abs(dividend - quotient * divisor);
    if (remainder == 0) {
      return quotient;
    }
    // Rounding moves a quotient by under one part in 10^16.
    long doubt = Math.abs(dividend) / Decimals.powerOfTen(MIN_QUOTIENT_DIGITS);
    if (Math.min(remainder, Math.abs(divisor) - remainder) <= doubt) {
      return Decimals.OVERFLOW;
    }
    return (dividend ^ divisor) < 0 ? quotient - 1 : quotient;
  }

  static BigDecimal floorOfQuotient(BigDecimal dividend, BigDecimal divisor) {
    return quotient(dividend, divisor).setScale(0, RoundingMode.FLOOR);
  }

  private static BigDecimal quotient(BigDecimal dividend, BigDecimal divisor) {
    int scale =
        quotientScale(lead(dividend), lead(divisor), Math.max(dividend.scale(), divisor.scale()));
    return dividend.divide(divisor, scale, RoundingMode.HALF_UP);
  }

  private boolean applyWide(int row, BinaryOperator<BigDecimal> function) {
    return divisors.signum(row) != 0
        && results.trySet(row, function.apply(dividends.get(row), divisors.get(row)));
  }

  /**
   * Gives the function both operands' digits at one scale. Returns false if longs do not suffice.
   */
  private boolean applyAligned(int row, LongBinaryOperator function) {
    int scale = Math.max(dividends.scales[row], divisors.scales[row]);
    long dividend = dividends.unscaledAt(row, scale);
    long divisor = divisors.unscaledAt(row, scale);
    if (!canDivide(dividend, divisor)) {
      return false;
    }
    results.set(row, function.applyAsLong(dividend, divisor), 0);
    return results.unscaled[row] != Decimals.OVERFLOW;
  }

  private static boolean canDivide(long dividend, long divisor) {
    return dividend != Decimals.OVERFLOW && divisor != Decimals.OVERFLOW && divisor != 0;
  }

  private boolean divideNarrow(int row) {
    int dividendScale = dividends.scales[row];
    int divisorScale = divisors.scales[row];
    long dividend = dividends.unscaledAt(row, dividendScale);
    long divisor = divisors.unscaledAt(row, divisorScale);
    if (!canDivide(dividend, divisor)) {
      return false;
    }
    int scale =
        quotientScale(
            lead(Math.abs(dividend), dividendScale),
            lead(Math.abs(divisor), divisorScale),
            Math.max(dividendScale, divisorScale));
    long magnitude =
        divideShifted(Math.abs(dividend), scale - dividendScale + divisorScale, Math.abs(divisor));
    results.set(row, (dividend ^ divisor) < 0 ? -magnitude : magnitude, scale);
    return magnitude != Decimals.OVERFLOW && scale <= Decimals.MAX_DIGITS;
  }

  /** Returns dividend * 10^zeros / divisor, rounded half up, or OVERFLOW. By long division. */
  private static long divideShifted(long dividend, int zeros, long divisor) {
    int digitsPerStep = Decimals.LONG_DIGITS - Decimals.countDigits(divisor);
    if (digitsPerStep <= 0) {
      return Decimals.OVERFLOW;
    }
    long quotient = dividend / divisor;
    long remainder = dividend - quotient * divisor;
    for (int left = zeros; left > 0 && quotient != Decimals.OVERFLOW; left -= digitsPerStep) {
      int step = Math.min(left, digitsPerStep);
      long shifted = remainder * Decimals.powerOfTen(step);
      long digits = shifted / divisor;
      remainder = shifted - digits * divisor;
      quotient = Decimals.add(Decimals.scaleUp(quotient, step), digits);
    }
    return Decimals.add(quotient, 2 * remainder >= divisor ? 1 : 0);
  }

  /** PostgreSQL's select_div_scale, which guesses the quotient's weight from the first limbs. */
  private static int quotientScale(int dividendLead, int divisorLead, int minScale) {
    int weight = Math.floorDiv(dividendLead - divisorLead - 1, LIMB_BASE);
    return Math.max(MIN_QUOTIENT_DIGITS - weight * DIGITS_PER_LIMB, minScale);
  }

  /** Returns the first limb that is not zero, plus LIMB_BASE times its weight. */
  private static int lead(BigDecimal value) {
    if (value.signum() == 0) {
      return 0;
    }
    int weight = weight(value.precision(), value.scale());
    return weight * LIMB_BASE + value.abs().scaleByPowerOfTen(-weight * DIGITS_PER_LIMB).intValue();
  }

  private static int lead(long magnitude, int scale) {
    if (magnitude == 0) {
      return 0;
    }
    int weight = weight(Decimals.countDigits(magnitude), scale);
    int laterDigits = scale + weight * DIGITS_PER_LIMB;
    long limb =
        laterDigits < 0
            ? magnitude * Decimals.powerOfTen(-laterDigits)
            : magnitude / Decimals.powerOfTen(laterDigits);
    return weight * LIMB_BASE + (int) limb;
  }

  /** Returns the power of 10,000 that the first limb stands for. */
  private static int weight(int digits, int scale) {
    return Math.floorDiv(digits - scale - 1, DIGITS_PER_LIMB);
  }
}
