package hbasefdw.vector;

import java.math.BigDecimal;

/** Arithmetic on unscaled longs, and the limits of the numerics that regions handle. */
public final class Decimals {
  /** The most digits, and the largest scale. Rows with wider numerics are handed back. */
  public static final int MAX_DIGITS = 200;

  /** No supported unscaled value takes more bytes; checked before any arithmetic on one. */
  public static final int MAX_BYTES = MAX_DIGITS / 2;

  /** Any number of so many digits fits in a long. */
  public static final int LONG_DIGITS = 18;

  /** Stands for a result that needs a BigDecimal. Taking the real value for it is harmless. */
  public static final long OVERFLOW = Long.MIN_VALUE;

  private static final long[] POWERS_OF_TEN = new long[LONG_DIGITS + 1];

  static {
    POWERS_OF_TEN[0] = 1;
    for (int i = 1; i < POWERS_OF_TEN.length; i++) {
      POWERS_OF_TEN[i] = 10 * POWERS_OF_TEN[i - 1];
    }
  }

  private Decimals() {}

  public static long powerOfTen(int exponent) {
    return POWERS_OF_TEN[exponent];
  }

  /** Counts the digits of a number above zero. */
  public static int countDigits(long magnitude) {
    // 1233 / 4096 is just under the logarithm of two.
    int atLeast = ((Long.SIZE - Long.numberOfLeadingZeros(magnitude)) * 1233) >>> 12;
    return magnitude >= POWERS_OF_TEN[atLeast] ? atLeast + 1 : atLeast;
  }

  /** Returns the sum, or OVERFLOW, also if an operand is. */
  public static long add(long left, long right) {
    long sum = left + right;
    return ((left ^ sum) & (right ^ sum)) < 0 || left == OVERFLOW || right == OVERFLOW
        ? OVERFLOW
        : sum;
  }

  /** Returns the product, or OVERFLOW. Math.multiplyExact would throw, which is slow. */
  public static long multiply(long left, long right) {
    long product = left * right;
    if ((Math.abs(left) | Math.abs(right)) >>> 31 == 0) {
      return product;
    }
    return right == 0 || product / right == left ? product : OVERFLOW;
  }

  /** Appends zeros; returns OVERFLOW if they do not fit. */
  public static long scaleUp(long unscaled, int digits) {
    if (digits == 0) {
      return unscaled;
    }
    return digits > LONG_DIGITS ? OVERFLOW : multiply(unscaled, POWERS_OF_TEN[digits]);
  }

  /** Drops up to LONG_DIGITS digits, rounding half away from zero. */
  public static long scaleDown(long unscaled, int digits) {
    long divisor = POWERS_OF_TEN[digits];
    long quotient = unscaled / divisor;
    long remainder = Math.abs(unscaled - quotient * divisor);
    return 2 * remainder >= divisor ? quotient + Long.signum(unscaled) : quotient;
  }

  /** Whether a value is within MAX_DIGITS, counting the zeros that a negative scale stands for. */
  static boolean isSupported(BigDecimal value) {
    int scale = value.scale();
    return scale <= MAX_DIGITS && value.precision() - (long) Math.min(scale, 0) <= MAX_DIGITS;
  }
}
