package hbasefdw.expression;

import hbasefdw.plan.Type.Kind;
import hbasefdw.vector.LongValues;
import hbasefdw.vector.Selection;
import hbasefdw.vector.Values;

/** A compiled expression. */
public abstract class Evaluator {
  public final Kind kind;

  /** Holds the value of each row that {@link #evaluate} was last given. */
  public final Values result;

  Evaluator(Kind kind, Values result) {
    this.kind = kind;
    this.result = result;
  }

  /**
   * Evaluates the selected rows, and leaves the selection as it is. A row that is handed back still
   * gets some valid result, so callers may go on and drop it later.
   */
  public abstract void evaluate(Selection selection);

  /** Likewise, for a caller that can take a coded column and {@link Values#lookUp} its rows. */
  public void evaluateLeavingCodes(Selection selection) {
    evaluate(selection);
  }

  /**
   * Narrows the selection to the rows for which a BOOLEAN is true; those handed back may stay or
   * go. It need not fill the result.
   */
  public void filter(Selection selection) {
    evaluate(selection);
    selection.selectWhereTrue(selection, (LongValues) result, true);
  }

  final void evaluateInto(Values target, Selection selection) {
    evaluate(selection);
    target.copyEach(selection, result);
  }
}
