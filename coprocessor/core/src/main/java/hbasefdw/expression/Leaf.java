package hbasefdw.expression;

import hbasefdw.plan.Type.Kind;
import hbasefdw.vector.Batch;
import hbasefdw.vector.BytesValues;
import hbasefdw.vector.Selection;
import hbasefdw.vector.Values;

/**
 * Values that are there already: a decoded column, a constant repeated for every row, or the result
 * of an earlier expression.
 */
final class Leaf extends Evaluator {
  private static final int SHORT_ENTRY = 256;

  private final Batch batch;

  Leaf(Batch batch, Kind kind, Values values) {
    super(kind, values);
    this.batch = batch;
  }

  @Override
  public void evaluateLeavingCodes(Selection selection) {
    if (!(result instanceof BytesValues && affordsCodes((BytesValues) result, selection.size))) {
      evaluate(selection);
    }
  }

  /** Pays as if every row had the longest entry, if that is next to nothing. */
  private boolean affordsCodes(BytesValues column, int rowCount) {
    return column.dictionary() != null
        && column.longestEntry() <= SHORT_ENTRY
        && batch.afford((long) rowCount * column.longestEntry());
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
