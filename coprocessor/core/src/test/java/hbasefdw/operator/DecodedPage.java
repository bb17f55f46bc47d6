package hbasefdw.operator;

import hbasefdw.codec.Columns;
import hbasefdw.expression.ExpressionCompiler;
import hbasefdw.plan.Expression;
import hbasefdw.plan.Page;
import hbasefdw.plan.Plan;
import hbasefdw.vector.Batch;
import hbasefdw.vector.Fields;
import hbasefdw.vector.Kernel;
import hbasefdw.vector.Selection;
import hbasefdw.vector.Values;
import java.util.ArrayList;
import java.util.List;

/** A page of an aggregate over columns that are decoded already, as those of the cache are. */
final class DecodedPage {
  static final int BATCH_ROWS = 1024;

  /** The numbers of the rows that were handed back. */
  final List<Integer> handedBack = new ArrayList<>();

  private final PageBudget budget;
  private final Batch batch = new Batch(BATCH_ROWS, 0);
  private final Selection passed = batch.newSelection();
  private final Kernel evaluation;
  private final Operator operator;
  private int firstRow;

  DecodedPage(Plan plan, List<DecodedColumn> table, int budgetBytes) {
    budget = new PageBudget(budgetBytes, Integer.MAX_VALUE);
    Columns columns = new Columns(new Batch(BATCH_ROWS, table.size()), plan.getMapping());
    ExpressionCompiler compiler = new ExpressionCompiler(batch, columns, plan.getTimeZonesList());
    List<Kernel> steps = new ArrayList<>();
    for (int i = 0; i < table.size(); i++) {
      DecodedColumn column = table.get(i);
      Values target = columns.use(i, column.kind);
      steps.add(selection -> column.copyTo(target, firstRow, selection.size));
    }
    for (Expression condition : plan.getConditionsList()) {
      steps.add(compiler.compileCondition(condition)::filter);
    }
    operator = new AggregateOperator(plan.getAggregate(), batch, compiler, budget);
    steps.addAll(operator.preparation());
    evaluation = batch.inOrder(steps);
  }

  /** Takes whole batches, at least one, until the page is full. Returns the row after them. */
  int read(int start, int end) {
    firstRow = start;
    do {
      int size = Math.min(BATCH_ROWS, end - firstRow);
      batch.reset();
      passed.selectFirst(size);
      evaluation.apply(passed);
      deliver(size);
      firstRow += size;
    } while (firstRow < end && !budget.isSpent());
    return firstRow;
  }

  private void deliver(int size) {
    int from = 0;
    for (int next = 0; next < size; next++) {
      next = batch.nextHandedBack(next, size);
      for (int to = passed.countBefore(next); from < to; ) {
        from = operator.consume(passed.rows, from, to);
      }
      if (next < size) {
        handedBack.add(firstRow + next);
      }
    }
  }

  /** Returns the serialized Page. */
  byte[] finish() {
    Fields groups = new Fields();
    operator.finish(groups);
    return groups.appendTo(Page.getDefaultInstance());
  }
}
