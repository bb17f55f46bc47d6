package hbasefdw.vector;

/** Conversions to real and double precision that round once, as PostgreSQL's do. */
public final class Floats {
  private static final int EXACT_FLOAT_POWER = 10;
  private static final long EXACT_FLOAT_INTEGER = 1L << 24;
  private static final long EXACT_DOUBLE_INTEGER = 1L << 53;

  private Floats() {}

  /** Rounds to a real if {@code single}. */
  public static double narrow(double value, boolean single) {
    return single ? (double) (float) value : value;
  }

  /** Whether {@link #divide} is correctly rounded, because both its operands are exact. */
  public static boolean dividesExactly(long unscaled, int scale, boolean single) {
    long limit = single ? EXACT_FLOAT_INTEGER : EXACT_DOUBLE_INTEGER;
    return scale >= 0
        && scale <= (single ? EXACT_FLOAT_POWER : Decimals.LONG_DIGITS)
        && unscaled > -limit
        && unscaled < limit;
  }

  public static double divide(long unscaled, int scale, boolean single) {
    return narrow((double) unscaled / (double) Decimals.powerOfTen(scale), single);
  }

  public static double parse(String decimal, boolean single) {
    return single ? (double) Float.parseFloat(decimal) : Double.parseDouble(decimal);
  }

  /** Whether a finite number was rounded with neither overflow nor underflow, which are errors. */
  public static boolean isInRange(double rounded, boolean wasZero) {
    return !Double.isInfinite(rounded) && (rounded != 0 || wasZero);
  }
}
