package hbasefdw.expression;

import hbasefdw.plan.Type.Kind;
import hbasefdw.vector.LongValues;
import hbasefdw.vector.Selection;

/** AND and OR, in three-valued logic. An operand sees only the rows that are still undecided. */
final class Connective extends Evaluator {
  private final Evaluator[] operands;
  private final long decisive;
  private final Selection undecided;

  /** {@code decisive} is the value that settles the result: false for AND, true for OR. */
  Connective(CallSite site, boolean decisive) {
    super(site.kind, site.result);
    this.decisive = decisive ? 1 : 0;
    operands = site.arguments();
    undecided = site.batch.newSelection();
    site.require(kind == Kind.BOOLEAN);
    for (Evaluator operand : operands) {
      site.require(operand.kind == Kind.BOOLEAN);
    }
  }

  @Override
  public void evaluate(Selection selection) {
    long[] results = ((LongValues) result).values;
    for (int i = 0; i < selection.size; i++) {
      results[selection.rows[i]] = decisive ^ 1;
      result.nulls[selection.rows[i]] = false;
    }
    undecided.selectAll(selection);
    for (int i = 0; i < operands.length && undecided.size > 0; i++) {
      operands[i].evaluate(undecided);
      absorb((LongValues) operands[i].result, results);
    }
  }

  private void absorb(LongValues operand, long[] results) {
    int kept = 0;
    for (int i = 0; i < undecided.size; i++) {
      int row = undecided.rows[i];
      boolean isNull = operand.nulls[row];
      int decides = (isNull ? 0 : 1) & (int) ~(operand.values[row] ^ decisive);
      results[row] ^= decides;
      result.nulls[row] = (((result.nulls[row] ? 1 : 0) | (isNull ? 1 : 0)) & ~decides) != 0;
      undecided.rows[kept] = row;
      kept += 1 - decides;
    }
    undecided.size = kept;
  }
}
