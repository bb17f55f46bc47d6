package hbasefdw.operator;

import static hbasefdw.vector.InvalidPlanException.require;

import hbasefdw.codec.ColumnSupply;
import hbasefdw.codec.Columns;
import hbasefdw.expression.Evaluator;
import hbasefdw.expression.ExpressionCompiler;
import hbasefdw.plan.Expression;
import hbasefdw.plan.Mapping;
import hbasefdw.plan.OnError;
import hbasefdw.plan.Page;
import hbasefdw.plan.Plan;
import hbasefdw.vector.Batch;
import hbasefdw.vector.Fields;
import hbasefdw.vector.InvalidPlanException;
import hbasefdw.vector.Kernel;
import hbasefdw.vector.Selection;
import java.util.ArrayList;
import java.util.List;

/** A compiled plan: decodes and filters batches, and feeds one page's operator. */
public final class Pipeline {
  public static final int NO_ROW = -1;

  /** About the least that a row adds to a page, if it adds anything. */
  private static final int SMALL_ROW_BYTES = 16;

  private static final int FEW_ROWS_DIVISOR = 16;

  private final PageBudget budget;
  private final Batch batch;
  private final Columns columns;
  private final RowsWriter output;
  private final Operator operator;
  private final Kernel evaluation;
  private final Selection passed;
  private long rowsCovered;
  private int lastPassed;

  public Pipeline(Plan plan, PageBudget budget, int maxBatchRows) {
    this.budget = budget;
    batch = new Batch(rowsPerBatch(plan, maxBatchRows), plan.getMapping().getCellsCount());
    output = new RowsWriter(batch, budget);
    passed = batch.newSelection();

    columns = new Columns(batch, plan.getMapping());
    ExpressionCompiler compiler = new ExpressionCompiler(batch, columns, plan.getTimeZonesList());
    List<Kernel> steps = new ArrayList<>();
    for (Expression expression : plan.getConditionsList()) {
      Evaluator condition = compiler.compileCondition(expression);
      steps.add(columns.takeDecoders());
      steps.add(condition::filter);
    }
    if (ignoresUndecodable(plan.getMapping())) {
      columns.useAll();
    }
    operator = newOperator(plan, compiler);
    steps.add(columns.takeDecoders());
    steps.addAll(operator.preparation());
    evaluation = batch.inOrder(steps);
  }

  /** Refuses a plan that is too large. */
  public static int rowsPerBatch(Plan plan, int most) {
    return Math.min(most, PlanSize.rowsPerBatch(plan));
  }

  private static boolean ignoresUndecodable(Mapping mapping) {
    require(mapping.getOnError() != OnError.UNRECOGNIZED, "on_error is unknown");
    return mapping.getOnError() == OnError.ON_ERROR_IGNORE;
  }

  private Operator newOperator(Plan plan, ExpressionCompiler compiler) {
    switch (plan.getOperationCase()) {
      case SEND_ROWS:
        return new SendOperator(1, output, budget);
      case SAMPLE:
        return new SendOperator(plan.getSample().getProbability(), output, budget);
      case AGGREGATE:
        return new AggregateOperator(plan.getAggregate(), batch, compiler, budget);
      case TOP_N:
        // A row that does not decode must be reported even if it would lose its slot.
        columns.useAll();
        return new TopNOperator(plan.getTopN(), compiler, output, budget);
      default:
        throw new InvalidPlanException("the operation is unknown");
    }
  }

  /** Returns the batch whose raw columns the caller points at the rows to process. */
  public Batch batch() {
    return batch;
  }

  /**
   * Processes the batch's first rows, at least one, until the page is full; returns how many. Of
   * runs it processes none, if any would have to be handed back.
   */
  public int process(int count) {
    int size = budget.isSpent() ? 1 : count;
    batch.reset();
    passed.selectFirst(size);
    evaluation.apply(passed);
    if (batch.runs != null && batch.nextHandedBack(0, size) < size) {
      return 0;
    }
    int covered = deliver(size);
    rowsCovered += covered;
    return covered;
  }

  /** Delivers runs of passed rows and single handed-back rows in order, to stop at any of them. */
  private int deliver(int size) {
    int from = 0;
    lastPassed = NO_ROW;
    for (int next = 0; next < size; next++) {
      next = batch.nextHandedBack(next, size);
      int to = passed.countBefore(next);
      if (from < to) {
        int end = operator.consume(passed.rows, from, to);
        lastPassed = passed.rows[end - 1];
        if (budget.isSpent()) {
          return lastPassed + 1;
        }
        from = to;
      }
      if (next < size) {
        output.add(next, true);
        if (budget.isSpent()) {
          return next + 1;
        }
      }
    }
    return size;
  }

  /** Returns the indexes of the mapping's columns that the plan decodes. */
  public int[] usedColumns() {
    return columns.used();
  }

  /**
   * Evaluates rows whose values come from a supply, and changes nothing in the page. Those that
   * need their raw cells, to be sent or for any other reason, are left handed back in the batch.
   *
   * @param skipped which of the batch's first rows to leave out, or null for none
   */
  public void screen(ColumnSupply supply, int count, boolean[] skipped) {
    batch.reset();
    passed.selectFirst(count);
    if (skipped != null) {
      passed.selectWhere(passed, skipped, false);
    }
    columns.supplyFrom(supply);
    evaluation.apply(passed);
    columns.supplyFrom(null);
    operator.handBackSendable(batch, passed);
  }

  /** Adds all rows that passed the last screening to their groups, even beyond the budget. */
  public void foldScreened() {
    for (int from = 0; from < passed.size; ) {
      from = operator.consume(passed.rows, from, passed.size);
    }
  }

  /** Counts rows that were dealt with by screening. */
  public void cover(int rows) {
    rowsCovered += rows;
  }

  /** Whether most rows so far have needed only their values, and not their raw cells. */
  public boolean sendsFewRows() {
    return (long) FEW_ROWS_DIVISOR * output.count() <= rowsCovered;
  }

  /** Returns the last row that {@link #process} gave to the operator, or NO_ROW. */
  public int lastPassed() {
    return lastPassed;
  }

  public boolean isFull() {
    return rowsCovered > 0 && budget.isSpent();
  }

  /** Returns what the budget has room for, or more as rows turn out to take none of it. */
  public int rowsWanted() {
    long room = Math.min(budget.rowsLeft(), budget.bytesLeft() / SMALL_ROW_BYTES);
    long unsent = rowsCovered - output.count();
    return (int) Math.max(1, Math.min(batch.capacity, Math.max(room, unsent)));
  }

  /** Adds the rows and groups to the reply, and serializes it. Called once. */
  public byte[] finish(Page.Builder page) {
    Fields groups = new Fields();
    operator.finish(groups);
    return groups.appendTo(page.setRows(output.toMessage()).build());
  }
}
