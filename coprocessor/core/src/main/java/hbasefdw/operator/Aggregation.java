package hbasefdw.operator;

import static hbasefdw.vector.InvalidPlanException.require;

import com.google.protobuf.ByteString;
import hbasefdw.expression.Evaluator;
import hbasefdw.expression.ExpressionCompiler;
import hbasefdw.plan.Accumulator;
import hbasefdw.plan.State;
import hbasefdw.vector.Batch;
import hbasefdw.vector.Fields;
import hbasefdw.vector.InvalidPlanException;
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
    argument = plan.hasArgument() ? compileArgument(plan, compiler) : null;
    secondArgument = plan.hasSecondArgument() ? compiler.compile(plan.getSecondArgument()) : null;
    states = newStates(plan.getKind(), argument, secondArgument, budget);
    inputs = batch.newSelection();
    run = batch.newSelection();
  }

  private static Evaluator compileArgument(Accumulator plan, ExpressionCompiler compiler) {
    return plan.hasFilter()
        ? compiler.compile(plan.getArgument())
        : compiler.compileShared(plan.getArgument());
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
    inputs.selectAll(selection);
    if (filter != null) {
      filter.filter(inputs);
    }
    if (argument != null) {
      if (states instanceof CountStates) {
        argument.evaluateLeavingCodes(inputs);
      } else {
        argument.evaluate(inputs);
      }
      if (secondArgument != null) {
        secondArgument.evaluate(inputs);
        inputs.dropNulls(secondArgument.result);
      }
      inputs.dropNulls(argument.result);
      states.screen(batch, inputs);
    }
  }

  /** Adds the inputs among a run of rows, none of which was handed back, to their groups. */
  void add(int firstRow, int lastRow, int[] groups, boolean hasOneGroup) {
    Selection taken = inputs;
    if (inputs.size > 0 && (inputs.rows[0] < firstRow || inputs.end() > lastRow + 1)) {
      run.selectBetween(inputs, firstRow, lastRow);
      taken = run;
    }
    if (batch.runs != null) {
      states.addRuns(taken, batch.runs, groups, counts);
    } else if (hasOneGroup) {
      states.addToOnly(taken, groups, counts);
    } else {
      states.add(taken, groups, counts);
    }
  }

  int bytesPerGroup() {
    return Long.BYTES + states.bytesPerGroup();
  }

  void resize(int capacity) {
    counts = Arrays.copyOf(counts, capacity);
    states.resize(capacity);
  }

  /** Returns the serialized State. Called once. */
  ByteString serialize(int groupCount) {
    Fields state = new Fields().addPacked(State.COUNTS_FIELD_NUMBER, counts, groupCount, false);
    for (Values values : states.finish(groupCount)) {
      for (int group = 0; group < groupCount; group++) {
        values.nulls[group] = counts[group] == 0;
      }
      state.add(State.VALUES_FIELD_NUMBER, values.serialize(groupCount));
    }
    return state.toByteString();
  }
}
