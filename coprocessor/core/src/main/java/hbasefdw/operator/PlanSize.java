package hbasefdw.operator;

import static hbasefdw.vector.InvalidPlanException.require;

import hbasefdw.plan.Accumulator;
import hbasefdw.plan.Expression;
import hbasefdw.plan.Plan;
import hbasefdw.plan.SortKey;
import java.util.List;

/**
 * Every part of a plan holds a value for each row of a batch, so a large plan gets small batches.
 * That bounds the memory, and the time between two looks at the clock, whatever the plan.
 */
final class PlanSize {
  private static final int MAX_PARTS = 1 << 14;
  private static final int MAX_VALUES = 1 << 16;

  private PlanSize() {}

  static int rowsPerBatch(Plan plan) {
    int parts =
        1
            + plan.getMapping().getColumnsCount()
            + plan.getMapping().getRowKeyCount()
            + plan.getTimeZonesCount()
            + count(plan.getConditionsList())
            + count(plan.getAggregate().getKeysList());
    for (Accumulator accumulator : plan.getAggregate().getAccumulatorsList()) {
      parts += count(accumulator.getArgument()) + count(accumulator.getFilter());
      parts += accumulator.hasSecondArgument() ? count(accumulator.getSecondArgument()) : 0;
    }
    for (SortKey key : plan.getTopN().getKeysList()) {
      parts += count(key.getExpression());
    }
    require(parts <= MAX_PARTS, "the plan has more than " + MAX_PARTS + " parts");
    return MAX_VALUES / parts;
  }

  private static int count(List<Expression> expressions) {
    int parts = 0;
    for (Expression expression : expressions) {
      parts += count(expression);
    }
    return parts;
  }

  private static int count(Expression expression) {
    return 1 + count(expression.getCall().getArgumentsList());
  }
}
