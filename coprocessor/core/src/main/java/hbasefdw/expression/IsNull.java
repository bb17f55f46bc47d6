package hbasefdw.expression;

import hbasefdw.plan.Type.Kind;
import hbasefdw.vector.LongValues;
import hbasefdw.vector.Selection;

/** IS NULL. */
final class IsNull extends Evaluator {
  private final Evaluator operand;

  IsNull(CallSite site) {
    super(site.kind, site.result);
    site.require(kind == Kind.BOOLEAN && site.arity() == 1);
    operand = site.argument(0);
  }

  @Override
  public void evaluate(Selection selection) {
    operand.evaluate(selection);
    long[] results = ((LongValues) result).values;
    for (int i = 0; i < selection.size; i++) {
      int row = selection.rows[i];
      results[row] = operand.result.nulls[row] ? 1 : 0;
    }
  }
}
