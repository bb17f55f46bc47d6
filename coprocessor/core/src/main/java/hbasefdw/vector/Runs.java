package hbasefdw.vector;

/**
 * Lets each row of a batch stand for a run of rows that differ only in one float, which is neither
 * NULL nor NaN.
 */
public final class Runs {
  /** Even 10^12 floats so large cannot overflow the sum of their squares. */
  public static final double MAX_MAGNITUDE = 1e130;

  public final int[] counts;
  public final double[] sums;

  /** From the run's own mean. */
  public final double[] squaredDeviations;

  // Null unless it has extremes.
  public final double[] minima;
  public final double[] maxima;

  public Runs(int capacity, boolean hasExtremes) {
    counts = new int[capacity];
    sums = new double[capacity];
    squaredDeviations = new double[capacity];
    minima = hasExtremes ? new double[capacity] : null;
    maxima = hasExtremes ? new double[capacity] : null;
  }

  /**
   * Gives a row the totals of at least one float. Returns false if any is NaN, or may be too large.
   */
  public boolean summarize(int row, double[] values, int count) {
    double sum = sum(values, count);
    double mean = areEqual(values, count) ? values[0] : sum / count;
    counts[row] = count;
    sums[row] = sum;
    squaredDeviations[row] = squaredDeviations(values, count, mean);
    if (minima != null) {
      findExtremes(row, values, count);
    }
    // No value is further than that from the mean.
    return Math.abs(mean) + Math.sqrt(squaredDeviations[row]) <= MAX_MAGNITUDE;
  }

  private void findExtremes(int row, double[] values, int count) {
    double least = values[count - 1];
    double greatest = least;
    for (int i = 1; i < count; i += 2) {
      double left = values[i - 1];
      double right = values[i];
      if (left < least || right < least) {
        least = Math.min(left, right);
      }
      if (left > greatest || right > greatest) {
        greatest = Math.max(left, right);
      }
    }
    minima[row] = least;
    maxima[row] = greatest;
  }

  private static boolean areEqual(double[] values, int count) {
    for (int i = 1; i < count; i++) {
      if (values[i] != values[0]) {
        return false;
      }
    }
    return true;
  }

  private static double sum(double[] values, int count) {
    // In two sums, since each addition must wait for the one before it. Adding -0 changes nothing.
    double even = count % 2 == 0 ? -0.0 : values[count - 1];
    double odd = -0.0;
    for (int i = 1; i < count; i += 2) {
      even += values[i - 1];
      odd += values[i];
    }
    return even + odd;
  }

  private static double squaredDeviations(double[] values, int count, double mean) {
    double even = count % 2 == 0 ? 0 : square(values[count - 1] - mean);
    double odd = 0;
    for (int i = 1; i < count; i += 2) {
      even += square(values[i - 1] - mean);
      odd += square(values[i] - mean);
    }
    return even + odd;
  }

  private static double square(double value) {
    return value * value;
  }
}
