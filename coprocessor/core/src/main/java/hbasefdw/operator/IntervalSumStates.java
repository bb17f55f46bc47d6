package hbasefdw.operator;

import static hbasefdw.vector.InvalidPlanException.require;

import hbasefdw.expression.Evaluator;
import hbasefdw.plan.Type.Kind;
import hbasefdw.vector.IntervalValues;
import hbasefdw.vector.Selection;
import hbasefdw.vector.Values;
import java.util.Arrays;
import java.util.List;

/** INTERVAL_SUM. The sums are exact; the wrapper raises the error if no interval can hold them. */
final class IntervalSumStates implements GroupStates {
  private final IntervalValues argument;
  private final DecimalSums months;
  private final DecimalSums days;
  private final DecimalSums micros;

  IntervalSumStates(Evaluator argument, PageBudget budget) {
    require(argument.kind == Kind.INTERVAL, "a sum of intervals is of another type");
    this.argument = (IntervalValues) argument.result;
    months = new DecimalSums(budget);
    days = new DecimalSums(budget);
    micros = new DecimalSums(budget);
  }

  @Override
  public void add(Selection inputs, int[] groups, long[] counts) {
    for (int i = 0; i < inputs.size; i++) {
      int row = inputs.rows[i];
      int group = groups[row];
      counts[group]++;
      months.add(group, argument.months[row], 0);
      days.add(group, argument.days[row], 0);
      micros.add(group, argument.micros[row], 0);
    }
  }

  @Override
  public int bytesPerGroup() {
    return months.bytesPerGroup() + days.bytesPerGroup() + micros.bytesPerGroup();
  }

  @Override
  public void resize(int capacity) {
    months.resize(capacity);
    days.resize(capacity);
    micros.resize(capacity);
  }

  @Override
  public List<Values> finish(int groupCount) {
    return Arrays.asList(
        months.finish(groupCount), days.finish(groupCount), micros.finish(groupCount));
  }
}
