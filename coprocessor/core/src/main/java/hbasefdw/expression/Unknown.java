package hbasefdw.expression;

import hbasefdw.plan.Type.Kind;
import hbasefdw.vector.Batch;
import hbasefdw.vector.Selection;
import hbasefdw.vector.Values;
import java.util.Arrays;

/** A constant whose value only PostgreSQL has. The rows that reach it are handed back. */
final class Unknown extends Evaluator {
  private final Batch batch;

  Unknown(Batch batch, Kind kind) {
    super(kind, Values.of(kind, batch.capacity));
    this.batch = batch;
    Arrays.fill(result.nulls, true);
  }

  @Override
  public void evaluate(Selection selection) {
    batch.handBackAll(selection);
  }
}
