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
    double sum = values[0];
    double least = sum;
    double greatest = sum;
    for (int i = 1; i < count; i++) {
      double value = values[i];
      sum += value;
      least = value < least ? value : least;
      greatest = value > greatest ? value : greatest;
    }
    double mean = least == greatest ? least : sum / count;
    double deviations = 0;
    for (int i = 0; i < count; i++) {
      deviations += (values[i] - mean) * (values[i] - mean);
    }
    counts[row] = count;
    sums[row] = sum;
    squaredDeviations[row] = deviations;
    minima[row] = least;
    maxima[row] = greatest;
    return !Double.isNaN(sum) && least >= -MAX_MAGNITUDE && greatest <= MAX_MAGNITUDE;
  }
}
