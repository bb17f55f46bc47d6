package hbasefdw.operator;

import static hbasefdw.vector.Values.NO_GROUP;

import hbasefdw.expression.Evaluator;
import hbasefdw.expression.ExpressionCompiler;
import hbasefdw.plan.Accumulator;
import hbasefdw.plan.Aggregate;
import hbasefdw.plan.Expression;
import hbasefdw.plan.Groups;
import hbasefdw.plan.Page;
import hbasefdw.vector.Batch;
import hbasefdw.vector.Kernel;
import java.util.ArrayList;
import java.util.List;

/** Folds rows into partial groups. Ending a page early is harmless: the wrapper merges groups. */
final class AggregateOperator implements Operator {
  private final PageBudget budget;
  private final List<Kernel> preparation = new ArrayList<>();
  private final List<Aggregation> aggregations = new ArrayList<>();
  private final GroupTable table;
  private final int[] groups;
  private final int bytesPerGroup;
  private int capacity;

  AggregateOperator(
      Aggregate aggregate, Batch batch, ExpressionCompiler compiler, PageBudget budget) {
    this.budget = budget;
    List<Evaluator> keys = new ArrayList<>();
    for (Expression expression : aggregate.getKeysList()) {
      Evaluator key = compiler.compile(expression);
      keys.add(key);
      preparation.add(key::evaluate);
    }
    for (Accumulator accumulator : aggregate.getAccumulatorsList()) {
      Aggregation aggregation = new Aggregation(accumulator, batch, compiler, budget);
      aggregations.add(aggregation);
      preparation.add(aggregation::prepare);
    }
    table = new GroupTable(keys, batch.capacity);
    groups = new int[batch.capacity];
    bytesPerGroup =
        table.bytesPerGroup() + aggregations.stream().mapToInt(Aggregation::bytesPerGroup).sum();
  }

  @Override
  public List<Kernel> preparation() {
    return preparation;
  }

  @Override
  public int consume(int[] rows, int from, int to) {
    table.findEach(rows, from, to, groups);
    int end = addNewGroups(rows, from, to);
    for (Aggregation aggregation : aggregations) {
      aggregation.add(rows[from], rows[end - 1], groups);
    }
    return end;
  }

  private int addNewGroups(int[] rows, int from, int to) {
    for (int i = from; i < to; i++) {
      int row = rows[i];
      if (groups[row] == NO_GROUP) {
        int group = table.find(row);
        groups[row] = group == NO_GROUP ? addGroup(row) : group;
        if (budget.isSpent()) {
          return i + 1;
        }
      }
    }
    return to;
  }

  private int addGroup(int row) {
    int group = table.size();
    if (group == capacity) {
      capacity = budget.grownCapacity(capacity, bytesPerGroup);
      table.resize(capacity);
      aggregations.forEach(aggregation -> aggregation.resize(capacity));
    }
    budget.spendBytes(bytesPerGroup + table.add(row));
    return group;
  }

  @Override
  public void finish(Page.Builder page) {
    Groups.Builder message = Groups.newBuilder().setCount(table.size());
    table.writeKeys(message);
    for (Aggregation aggregation : aggregations) {
      message.addStates(aggregation.toMessage(table.size()));
    }
    page.setGroups(message);
  }
}
