package hbasefdw.operator;

import static hbasefdw.vector.InvalidPlanException.require;

import hbasefdw.expression.Evaluator;
import hbasefdw.plan.Type.Kind;
import hbasefdw.vector.Batch;
import hbasefdw.vector.DoubleValues;
import hbasefdw.vector.Floats;
import hbasefdw.vector.Runs;
import hbasefdw.vector.Selection;
import hbasefdw.vector.Types;

/** FLOAT_SUM, and FLOAT_MOMENTS by the Youngs-Cramer method that PostgreSQL uses. */
final class FloatSumStates extends FloatStates {
  // Even 10^12 inputs so large cannot overflow a state, so add() has nothing to check.
  private static final double MAX_REAL_SUMMAND = 1e25;
  private static final double MAX_DOUBLE_SUMMAND = 1e290;

  private final double[] argument;
  private final boolean hasMoments;
  private final boolean single;
  private final DoubleValues sums = newSums();

  /** Null unless it has moments. */
  private final DoubleValues squaredDeviations;

  FloatSumStates(Evaluator argument, boolean hasMoments) {
    require(Types.isFloat(argument.kind), "a float accumulator's argument is not a float");
    this.argument = ((DoubleValues) argument.result).values;
    this.hasMoments = hasMoments;
    single = argument.kind == Kind.FLOAT4;
    squaredDeviations = hasMoments ? newSums() : null;
  }

  @Override
  public void screen(Batch batch, Selection inputs) {
    double max = hasMoments ? Runs.MAX_MAGNITUDE : single ? MAX_REAL_SUMMAND : MAX_DOUBLE_SUMMAND;
    handBackAbove(max, argument, batch, inputs);
  }

  @Override
  public void add(Selection inputs, int[] groups, long[] counts) {
    for (int i = 0; i < inputs.size; i++) {
      int row = inputs.rows[i];
      int group = groups[row];
      double value = argument[row];
      double count = (double) ++counts[group];
      if (hasMoments) {
        sums.values[group] += value;
        if (count > 1) {
          double deviation = value * count - sums.values[group];
          squaredDeviations.values[group] += deviation * deviation / (count * (count - 1));
        }
      } else {
        // A sum starts as its first input, which keeps the sign of a zero.
        sums.values[group] = count == 1 ? value : Floats.narrow(sums.values[group] + value, single);
      }
    }
  }

  @Override
  public void addRuns(Selection inputs, Runs runs, int[] groups, long[] counts) {
    for (int i = 0; i < inputs.size; i++) {
      int row = inputs.rows[i];
      int group = groups[row];
      double before = (double) counts[group];
      double added = runs.counts[row];
      if (hasMoments) {
        double gap = before == 0 ? 0 : sums.values[group] / before - runs.sums[row] / added;
        squaredDeviations.values[group] +=
            runs.squaredDeviations[row] + before * added * gap * gap / (before + added);
      }
      boolean starts = before == 0 && !hasMoments;
      sums.values[group] = starts ? runs.sums[row] : sums.values[group] + runs.sums[row];
      counts[group] += runs.counts[row];
    }
  }
}
