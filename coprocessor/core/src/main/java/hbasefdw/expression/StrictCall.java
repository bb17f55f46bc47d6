package hbasefdw.expression;

import hbasefdw.vector.Batch;
import hbasefdw.vector.Kernel;
import hbasefdw.vector.Selection;
import java.util.Arrays;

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
    if (kernel instanceof BulkKernel && ((BulkKernel) kernel).tryAll(selection)) {
      Arrays.fill(result.nulls, false);
      for (Evaluator argument : arguments) {
        result.addNulls(argument.result);
      }
    } else {
      applyToPresent(selection);
    }
  }

  private void applyToPresent(Selection selection) {
    present.selectAll(selection);
    for (Evaluator argument : arguments) {
      present.dropNulls(argument.result);
    }
    batch.dropHandedBack(present);
    kernel.apply(present);
    batch.dropHandedBack(present);
    if (present.size == selection.size) {
      Arrays.fill(result.nulls, false);
    } else {
      result.setNullExcept(present);
    }
  }
}
