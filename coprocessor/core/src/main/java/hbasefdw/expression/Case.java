package hbasefdw.expression;

import hbasefdw.plan.Type.Kind;
import hbasefdw.vector.LongValues;
import hbasefdw.vector.Selection;
import hbasefdw.vector.Types;

/** CASE. Each condition and each branch sees only the rows that reach it. */
final class Case extends Evaluator {
  /** Conditions, each followed by its branch; then the ELSE. */
  private final Evaluator[] arguments;

  private final Selection remaining;
  private final Selection chosen;

  Case(CallSite site) {
    super(site.kind, site.result);
    arguments = site.arguments();
    remaining = site.batch.newSelection();
    chosen = site.batch.newSelection();
    site.require(arguments.length % 2 == 1);
    for (int i = 0; i < arguments.length; i++) {
      boolean isCondition = i % 2 == 0 && i + 1 < arguments.length;
      site.require(Types.widensTo(arguments[i].kind, isCondition ? Kind.BOOLEAN : kind));
    }
  }

  @Override
  public void evaluate(Selection selection) {
    remaining.selectAll(selection);
    for (int i = 0; i + 1 < arguments.length && remaining.size > 0; i += 2) {
      arguments[i].evaluate(remaining);
      LongValues condition = (LongValues) arguments[i].result;
      chosen.selectWhereTrue(remaining, condition, true);
      remaining.selectWhereTrue(remaining, condition, false);
      arguments[i + 1].evaluateInto(result, chosen);
    }
    arguments[arguments.length - 1].evaluateInto(result, remaining);
  }
}
