package hbasefdw.expression;

import hbasefdw.vector.Selection;
import hbasefdw.vector.Types;

/** COALESCE. Each argument sees only the rows for which those before it were NULL. */
final class Coalesce extends Evaluator {
  private final Evaluator[] arguments;
  private final Selection remaining;

  Coalesce(CallSite site) {
    super(site.kind, site.result);
    arguments = site.arguments();
    remaining = site.batch.newSelection();
    site.require(arguments.length > 0);
    for (Evaluator argument : arguments) {
      site.require(Types.widensTo(argument.kind, kind));
    }
  }

  @Override
  public void evaluate(Selection selection) {
    remaining.selectAll(selection);
    for (int i = 0; i < arguments.length && remaining.size > 0; i++) {
      arguments[i].evaluateInto(result, remaining);
      remaining.selectWhere(remaining, result.nulls, true);
    }
  }
}
