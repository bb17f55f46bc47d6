package hbasefdw.expression;

import hbasefdw.plan.Type.Kind;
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

  final void evaluateInto(Values target, Selection selection) {
    evaluate(selection);
    target.copyEach(selection, result);
  }

  /** Returns false only if the result is never NULL, which saves looking. */
  boolean mayBeNull() {
    return true;
  }
}
