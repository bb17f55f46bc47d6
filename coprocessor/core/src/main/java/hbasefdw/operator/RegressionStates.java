package hbasefdw.operator;

import static hbasefdw.vector.InvalidPlanException.require;

import hbasefdw.expression.Evaluator;
import hbasefdw.vector.Batch;
import hbasefdw.vector.DoubleValues;
import hbasefdw.vector.Runs;
import hbasefdw.vector.Selection;
import hbasefdw.vector.Types;

/** FLOAT_REGRESSION, in the steps of PostgreSQL's float8_regr_accum. */
final class RegressionStates extends FloatStates {
  private final double[] ys;
  private final double[] xs;

  // In the order of the State's vectors.
  private final DoubleValues sumsOfX = newSums();
  private final DoubleValues squaresOfX = newSums();
  private final DoubleValues sumsOfY = newSums();
  private final DoubleValues squaresOfY = newSums();
  private final DoubleValues products = newSums();

  RegressionStates(Evaluator y, Evaluator x) {
    require(
        x != null && Types.isFloat(x.kind) && Types.isFloat(y.kind),
        "a regression is not of two floats");
    ys = ((DoubleValues) y.result).values;
    xs = ((DoubleValues) x.result).values;
  }

  @Override
  public void screen(Batch batch, Selection inputs) {
    handBackAbove(Runs.MAX_MAGNITUDE, xs, batch, inputs);
    handBackAbove(Runs.MAX_MAGNITUDE, ys, batch, inputs);
  }

  @Override
  public void add(Selection inputs, int[] groups, long[] counts) {
    for (int i = 0; i < inputs.size; i++) {
      int row = inputs.rows[i];
      int group = groups[row];
      double count = (double) ++counts[group];
      sumsOfX.values[group] += xs[row];
      sumsOfY.values[group] += ys[row];
      if (count > 1) {
        double deviationOfX = xs[row] * count - sumsOfX.values[group];
        double deviationOfY = ys[row] * count - sumsOfY.values[group];
        double weight = 1 / (count * (count - 1));
        squaresOfX.values[group] += deviationOfX * deviationOfX * weight;
        squaresOfY.values[group] += deviationOfY * deviationOfY * weight;
        products.values[group] += deviationOfX * deviationOfY * weight;
      }
    }
  }
}
