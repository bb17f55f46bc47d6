package hbasefdw.opentsdb;

import hbasefdw.codec.Columns;
import hbasefdw.expression.Evaluator;
import hbasefdw.expression.ExpressionCompiler;
import hbasefdw.plan.Column;
import hbasefdw.plan.Expression;
import hbasefdw.plan.Mapping;
import hbasefdw.plan.Plan;
import hbasefdw.vector.Batch;
import hbasefdw.vector.Kernel;
import hbasefdw.vector.Selection;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Runs the conditions that depend only on uids, once for each of HBase's rows. */
public final class SeriesFilter {
  /** The caller points its keys at the rows. */
  public final Batch batch;

  private final SeriesKeys keys;
  private final Kernel evaluation;
  private final Selection passed;
  private final boolean[] passes;

  public SeriesFilter(Plan plan, int capacity) {
    Mapping mapping = plan.getMapping();
    batch = new Batch(capacity, mapping.getCellsCount());
    keys = new SeriesKeys(mapping, batch);
    passed = batch.newSelection();
    passes = new boolean[capacity];
    Columns columns = new Columns(batch, mapping);
    ExpressionCompiler compiler = new ExpressionCompiler(batch, columns, plan.getTimeZonesList());
    List<Kernel> steps = new ArrayList<>();
    steps.add(selection -> keys.split(selection.size));
    for (Expression expression : plan.getConditionsList()) {
      if (isOfSeries(mapping, expression)) {
        Evaluator condition = compiler.compileCondition(expression);
        steps.add(columns.takeDecoders());
        steps.add(condition::filter);
      }
    }
    evaluation = batch.inOrder(steps);
  }

  /** Returns the plan with only the conditions that are left for each point. */
  public static Plan forPoints(Plan plan) {
    Plan.Builder rest = plan.toBuilder().clearConditions();
    for (Expression condition : plan.getConditionsList()) {
      if (!isOfSeries(plan.getMapping(), condition)) {
        rest.addConditions(condition);
      }
    }
    return rest.build();
  }

  public void screen(int count) {
    batch.reset();
    passed.selectFirst(count);
    evaluation.apply(passed);
    Arrays.fill(passes, false);
    for (int i = 0; i < passed.size; i++) {
      passes[passed.rows[i]] = true;
    }
  }

  /** A row that does not pass may have been handed back. */
  public boolean passes(int row) {
    return passes[row];
  }

  /** Returns the start of a row's hour, in milliseconds. */
  public long hour(int row) {
    return keys.hour(row);
  }

  private static boolean isOfSeries(Mapping mapping, Expression expression) {
    if (!expression.hasColumn()) {
      return expression.getCall().getArgumentsList().stream()
          .allMatch(argument -> isOfSeries(mapping, argument));
    }
    // An index that is out of bounds is left for the compiler to refuse.
    if (Integer.compareUnsigned(expression.getColumn(), mapping.getColumnsCount()) >= 0) {
      return false;
    }
    Column column = mapping.getColumns(expression.getColumn());
    return column.hasCell()
        && Integer.compareUnsigned(column.getCell(), mapping.getCellsCount()) < 0
        && SeriesKeys.isInKey(mapping.getCells(column.getCell()).getPart());
  }
}
