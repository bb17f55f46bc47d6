package hbasefdw.operator;

import hbasefdw.plan.Type.Kind;
import hbasefdw.vector.Batch;
import hbasefdw.vector.DoubleValues;
import hbasefdw.vector.Selection;
import hbasefdw.vector.Values;
import java.util.ArrayList;
import java.util.List;

/** States that are some sums of floats. Inputs that could overflow one are handed back. */
abstract class FloatStates implements GroupStates {
  private final List<Values> vectors = new ArrayList<>();

  /** Adds the State's next vector. */
  final DoubleValues newSums() {
    DoubleValues sums = (DoubleValues) Values.of(Kind.FLOAT8, 0);
    vectors.add(sums);
    return sums;
  }

  /** Hands back the inputs of a greater magnitude, and NaN. */
  static void handBackAbove(double max, double[] values, Batch batch, Selection inputs) {
    for (int i = 0; i < inputs.size; i++) {
      double value = values[inputs.rows[i]];
      if (Double.isNaN(value) || Math.abs(value) > max) {
        batch.handBack(inputs.rows[i]);
      }
    }
  }

  @Override
  public final int bytesPerGroup() {
    return vectors.size() * vectors.get(0).bytesPerValue();
  }

  @Override
  public final void resize(int capacity) {
    vectors.forEach(vector -> vector.resize(capacity));
  }

  @Override
  public final List<Values> finish(int groupCount) {
    return vectors;
  }
}
