package hbasefdw.expression;

import hbasefdw.vector.Batch;
import hbasefdw.vector.Kernel;
import hbasefdw.vector.Selection;

/** Evaluates every argument, then runs a kernel on the rows where none is NULL. */
final class StrictCall extends Evaluator {
  private final Batch batch;
  private final Evaluator[] arguments;
  private final Kernel kernel;
  private final Selection present;

  StrictCall(CallSite site, Kernel kernel) {
    super(site.kind, site.result);
    this.kernel = kernel;
    batch = site.batch;
    arguments = site.arguments();
    present = batch.newSelection();
  }

  @Override
  public void evaluate(Selection selection) {
    for (Evaluator argument : arguments) {
      argument.evaluate(selection);
    }
    present.selectAll(selection);
    for (Evaluator argument : arguments) {
      if (argument.mayBeNull()) {
        present.selectWhere(present, argument.result.nulls, false);
      }
    }
    batch.dropHandedBack(present);
    kernel.apply(present);
    batch.dropHandedBack(present);
    result.setNullExcept(present);
  }
}
