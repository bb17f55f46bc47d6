package hbasefdw.operator;

import static hbasefdw.vector.InvalidPlanException.require;

import hbasefdw.expression.Evaluator;
import hbasefdw.vector.DoubleValues;
import hbasefdw.vector.Runs;
import hbasefdw.vector.Selection;
import hbasefdw.vector.Types;
import hbasefdw.vector.Values;
import java.util.Collections;
import java.util.List;

/** MIN and MAX, of any type that has an order. */
final class ExtremeStates implements GroupStates {
  private final Values argument;
  private final Values extremes;
  private final int winningOrder;
  private final PageBudget budget;

  ExtremeStates(Evaluator argument, boolean greatest, PageBudget budget) {
    require(Types.isOrdered(argument.kind), "a minimum or maximum is of an ENUM");
    this.argument = argument.result;
    this.budget = budget;
    extremes = Values.of(argument.kind, 0);
    winningOrder = greatest ? 1 : -1;
  }

  @Override
  public void add(Selection inputs, int[] groups, long[] counts) {
    for (int i = 0; i < inputs.size; i++) {
      int row = inputs.rows[i];
      int group = groups[row];
      if (counts[group]++ == 0 || argument.compare(row, extremes, group) == winningOrder) {
        budget.spendBytes(extremes.keep(group, argument, row));
      }
    }
  }

  @Override
  public void addRuns(Selection inputs, Runs runs, int[] groups, long[] counts) {
    double[] kept = ((DoubleValues) extremes).values;
    for (int i = 0; i < inputs.size; i++) {
      int row = inputs.rows[i];
      int group = groups[row];
      double value = winningOrder > 0 ? runs.maxima[row] : runs.minima[row];
      // A single row may have left NaN, which is greater than any number.
      if (counts[group] == 0 || Double.compare(value, kept[group]) == winningOrder) {
        kept[group] = value;
      }
      counts[group] += runs.counts[row];
    }
  }

  @Override
  public int bytesPerGroup() {
    return extremes.bytesPerValue();
  }

  @Override
  public void resize(int capacity) {
    extremes.resize(capacity);
  }

  @Override
  public List<Values> finish(int groupCount) {
    return Collections.singletonList(extremes);
  }
}
