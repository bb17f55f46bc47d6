package hbasefdw.operator;

import static hbasefdw.vector.InvalidPlanException.require;

import hbasefdw.expression.Evaluator;
import hbasefdw.plan.Type.Kind;
import hbasefdw.vector.Batch;
import hbasefdw.vector.DoubleValues;
import hbasefdw.vector.Selection;
import hbasefdw.vector.Types;
import hbasefdw.vector.Values;
import java.util.Arrays;
import java.util.List;

/** FLOAT_REGRESSION, in the steps of PostgreSQL's float8_regr_accum. */
final class RegressionStates implements GroupStates {
  private final double[] ys;
  private final double[] xs;
  private final DoubleValues sumsOfX = newSums();
  private final DoubleValues squaresOfX = newSums();
  private final DoubleValues sumsOfY = newSums();
  private final DoubleValues squaresOfY = newSums();
  private final DoubleValues products = newSums();
  private final List<Values> vectors =
      Arrays.asList(sumsOfX, squaresOfX, sumsOfY, squaresOfY, products);

  RegressionStates(Evaluator y, Evaluator x) {
    require(
        x != null && Types.isFloat(x.kind) && Types.isFloat(y.kind),
        "a regression is not of two floats");
    ys = ((DoubleValues) y.result).values;
    xs = ((DoubleValues) x.result).values;
  }

  private static DoubleValues newSums() {
    return (DoubleValues) Values.of(Kind.FLOAT8, 0);
  }

  @Override
  public void screen(Batch batch, Selection inputs) {
    FloatSumStates.handBackAbove(FloatSumStates.MAX_MOMENT_INPUT, xs, batch, inputs);
    FloatSumStates.handBackAbove(FloatSumStates.MAX_MOMENT_INPUT, ys, batch, inputs);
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

  @Override
  public int bytesPerGroup() {
    return vectors.size() * products.bytesPerValue();
  }

  @Override
  public void resize(int capacity) {
    vectors.forEach(vector -> vector.resize(capacity));
  }

  @Override
  public List<Values> finish(int groupCount) {
    return vectors;
  }
}
