package hbasefdw.operator;

import static hbasefdw.vector.InvalidPlanException.require;

import hbasefdw.expression.Evaluator;
import hbasefdw.expression.ExpressionCompiler;
import hbasefdw.plan.Accumulator;
import hbasefdw.plan.State;
import hbasefdw.vector.Batch;
import hbasefdw.vector.InvalidPlanException;
import hbasefdw.vector.LongValues;
import hbasefdw.vector.Selection;
import hbasefdw.vector.Values;
import java.util.Arrays;

/**
 * One accumulator of the plan: its FILTER, its arguments, and its count and state in each group.
 */
final class Aggregation {
  private final Batch batch;
  // Any may be null.
  private final Evaluator filter;
  private final Evaluator argument;
  private final Evaluator secondArgument;

  private final GroupStates states;
  private final Selection inputs;
  private final Selection run;
  private long[] counts = new long[0];

  Aggregation(Accumulator plan, Batch batch, ExpressionCompiler compiler, PageBudget budget) {
    this.batch = batch;
    filter = plan.hasFilter() ? compiler.compileCondition(plan.getFilter()) : null;
    argument = plan.hasArgument() ? compiler.compile(plan.getArgument()) : null;
    secondArgument = plan.hasSecondArgument() ? compiler.compile(plan.getSecondArgument()) : null;
    states = newStates(plan.getKind(), argument, secondArgument, budget);
    inputs = batch.newSelection();
    run = batch.newSelection();
  }

  private static GroupStates newStates(
      Accumulator.Kind kind, Evaluator argument, Evaluator secondArgument, PageBudget budget) {
    require(argument != null || kind == Accumulator.Kind.COUNT, "an accumulator has no argument");
    switch (kind) {
      case COUNT:
        return new CountStates();
      case EXACT_SUM:
      case EXACT_SQUARES:
        return new ExactSumStates(argument, kind == Accumulator.Kind.EXACT_SQUARES, budget);
      case FLOAT_SUM:
      case FLOAT_MOMENTS:
        return new FloatSumStates(argument, kind == Accumulator.Kind.FLOAT_MOMENTS);
      case MIN:
      case MAX:
        return new ExtremeStates(argument, kind == Accumulator.Kind.MAX, budget);
      case FLOAT_REGRESSION:
        return new RegressionStates(argument, secondArgument);
      case BIT_AND:
        return new BitStates(argument, (left, right) -> left & right);
      case BIT_OR:
        return new BitStates(argument, (left, right) -> left | right);
      case BIT_XOR:
        return new BitStates(argument, (left, right) -> left ^ right);
      case INTERVAL_SUM:
        return new IntervalSumStates(argument, budget);
      default:
        throw new InvalidPlanException("an accumulator is unknown");
    }
  }

  /** Evaluates the filter and the arguments, and changes no state. */
  void prepare(Selection selection) {
    Selection passed = selection;
    if (filter != null) {
      filter.evaluate(selection);
      inputs.selectWhereTrue(selection, (LongValues) filter.result, true);
      passed = inputs;
    }
    if (argument != null) {
      argument.evaluate(passed);
      if (secondArgument != null) {
        secondArgument.evaluate(passed);
        inputs.selectWhere(passed, secondArgument.result.nulls, false);
        passed = inputs;
      }
      inputs.selectWhere(passed, argument.result.nulls, false);
      states.screen(batch, inputs);
    } else if (filter == null) {
      inputs.selectAll(selection);
    }
  }

  /** Adds the inputs among a run of rows, none of which was handed back, to their groups. */
  void add(int firstRow, int lastRow, int[] groups) {
    run.selectBetween(inputs, firstRow, lastRow);
    states.add(run, groups, counts);
  }

  int bytesPerGroup() {
    return Long.BYTES + states.bytesPerGroup();
  }

  void resize(int capacity) {
    counts = Arrays.copyOf(counts, capacity);
    states.resize(capacity);
  }

  State toMessage(int groupCount) {
    State.Builder message = State.newBuilder();
    for (int group = 0; group < groupCount; group++) {
      message.addCounts(counts[group]);
    }
    for (Values values : states.finish(groupCount)) {
      for (int group = 0; group < groupCount; group++) {
        values.nulls[group] = counts[group] == 0;
      }
      message.addValues(values.toMessage(groupCount));
    }
    return message.build();
  }
}
