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

  public final double[] minima;
  public final double[] maxima;

  public Runs(int capacity) {
    counts = new int[capacity];
    sums = new double[capacity];
    squaredDeviations = new double[capacity];
    minima = new double[capacity];
    maxima = new double[capacity];
  }

  /** Gives a row the totals of at least one float. Returns false if any is NaN or too large. */
  public boolean summarize(int row, double[] values, int count) {
    double least = values[count - 1];
    double greatest = least;
    // In two sums, since each addition must wait for the one before it. Adding -0 changes nothing.
    double even = count % 2 == 0 ? -0.0 : least;
    double odd = -0.0;
    for (int i = 1; i < count; i += 2) {
      double left = values[i - 1];
      double right = values[i];
      even += left;
      odd += right;
      if (left < least || right < least) {
        least = Math.min(left, right);
      }
      if (left > greatest || right > greatest) {
        greatest = Math.max(left, right);
      }
    }
    double sum = even + odd;
    double mean = least == greatest ? least : sum / count;
    counts[row] = count;
    sums[row] = sum;
    squaredDeviations[row] = squaredDeviations(values, count, mean);
    minima[row] = least;
    maxima[row] = greatest;
    return !Double.isNaN(sum) && least >= -MAX_MAGNITUDE && greatest <= MAX_MAGNITUDE;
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
