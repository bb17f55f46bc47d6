package hbasefdw.expression;

import hbasefdw.plan.Type.Kind;
import hbasefdw.vector.Batch;
import hbasefdw.vector.BytesValues;
import hbasefdw.vector.Selection;
import hbasefdw.vector.Values;

/** A decoded column, or a constant repeated for every row: values that are there already. */
final class Leaf extends Evaluator {
  private final Batch batch;
  private final boolean mayBeNull;

  Leaf(Batch batch, Kind kind, Values values, boolean mayBeNull) {
    super(kind, values);
    this.batch = batch;
    this.mayBeNull = mayBeNull;
  }

  @Override
  boolean mayBeNull() {
    return mayBeNull;
  }

  /** Pays for the one pass that the parent makes over strings, however long they are. */
  @Override
  public void evaluate(Selection selection) {
    if (result instanceof BytesValues) {
      ((BytesValues) result).lookUp(selection);
      int[] lengths = ((BytesValues) result).lengths;
      long bytes = 0;
      for (int i = 0; i < selection.size; i++) {
        int row = selection.rows[i];
        bytes += result.nulls[row] ? 0 : lengths[row];
      }
      if (!batch.afford(bytes)) {
        batch.handBackAll(selection);
      }
    }
  }
}
