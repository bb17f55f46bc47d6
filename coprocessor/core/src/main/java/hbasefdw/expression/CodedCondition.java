package hbasefdw.expression;

import hbasefdw.vector.Batch;
import hbasefdw.vector.BytesValues;
import hbasefdw.vector.CodeMemo;
import hbasefdw.vector.LongValues;
import hbasefdw.vector.Selection;

/** A condition on one column of strings. If that is coded, one row decides for all of its code. */
final class CodedCondition extends Evaluator {
  private final Batch batch;
  private final Evaluator condition;
  private final BytesValues column;
  private final CodeMemo verdicts;

  CodedCondition(Batch batch, Evaluator condition, BytesValues column) {
    super(condition.kind, condition.result);
    this.batch = batch;
    this.condition = condition;
    this.column = column;
    verdicts = new CodeMemo(batch, column);
  }

  @Override
  public void evaluate(Selection selection) {
    condition.evaluate(selection);
  }

  @Override
  public void filter(Selection selection) {
    if (column.dictionary() != null && learn(selection)) {
      verdicts.filter(selection);
    } else {
      condition.filter(selection);
    }
  }

  /** Returns false if a row was handed back, which says nothing of the others with its code. */
  private boolean learn(Selection selection) {
    Selection samples = verdicts.sampleUnknown(selection.rows, 0, selection.size);
    if (samples.size > 0) {
      condition.evaluate(samples);
    }
    for (int i = 0; i < samples.size; i++) {
      int row = samples.rows[i];
      if (batch.isHandedBack(row)) {
        verdicts.forget();
        return false;
      }
      verdicts.put(row, result.nulls[row] ? 0 : (int) ((LongValues) result).values[row]);
    }
    return true;
  }
}
