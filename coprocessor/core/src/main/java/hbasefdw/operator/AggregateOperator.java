package hbasefdw.operator;

import com.google.protobuf.ByteString;
import hbasefdw.expression.Evaluator;
import hbasefdw.expression.ExpressionCompiler;
import hbasefdw.plan.Accumulator;
import hbasefdw.plan.Aggregate;
import hbasefdw.plan.Expression;
import hbasefdw.plan.Groups;
import hbasefdw.plan.Page;
import hbasefdw.vector.Batch;
import hbasefdw.vector.Fields;
import hbasefdw.vector.Kernel;
import hbasefdw.vector.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Folds rows into partial groups. Ending a page early is harmless: the wrapper merges groups. */
final class AggregateOperator implements Operator {
  /** Keeps the search among them short, whatever their hashes. */
  private static final int MAX_SHARED = 64;

  private final Batch batch;
  private final PageBudget budget;
  private final List<Kernel> preparation = new ArrayList<>();
  private final List<Evaluator> keys = new ArrayList<>();

  /** One for each accumulator of the plan. Equal accumulators have the same. */
  private final List<Aggregation> outputs = new ArrayList<>();

  private final List<Aggregation> aggregations = new ArrayList<>();
  private final int[] groups;
  private GroupTable table;
  private int capacity;

  AggregateOperator(
      Aggregate aggregate, Batch batch, ExpressionCompiler compiler, PageBudget budget) {
    this.batch = batch;
    this.budget = budget;
    for (Expression expression : aggregate.getKeysList()) {
      Evaluator key = compiler.compileShared(expression);
      keys.add(key);
      preparation.add(key::evaluateLeavingCodes);
    }
    Map<Accumulator, Aggregation> shared = new HashMap<>();
    for (Accumulator accumulator : aggregate.getAccumulatorsList()) {
      Aggregation aggregation = shared.get(accumulator);
      if (aggregation == null) {
        aggregation = new Aggregation(accumulator, batch, compiler, budget);
        aggregations.add(aggregation);
        preparation.add(aggregation::prepare);
      }
      if (shared.size() < MAX_SHARED) {
        shared.put(accumulator, aggregation);
      }
      outputs.add(aggregation);
    }
    groups = new int[batch.capacity];
    table = newTable();
  }

  private GroupTable newTable() {
    if (keys.isEmpty()) {
      return new SingleGroup(budget);
    }
    return keys.size() <= PackedKeys.MAX_KEYS
        ? new PackedKeys(keys, batch, budget)
        : new HashedGroups(keys, batch.capacity, budget);
  }

  @Override
  public List<Kernel> preparation() {
    return preparation;
  }

  @Override
  public int consume(int[] rows, int from, int to) {
    if (table instanceof PackedKeys && !((PackedKeys) table).pack(rows, from, to)) {
      HashedGroups hashed = new HashedGroups(keys, batch.capacity, budget);
      hashed.takeOver(table);
      table = hashed;
    }
    int stateBytes = 0;
    for (Aggregation output : outputs) {
      stateBytes += output.bytesPerGroup();
    }
    int end = table.assign(rows, from, to, groups, stateBytes);
    if (table.size() > capacity) {
      capacity = Math.max(table.size(), budget.grownCapacity(capacity, stateBytes + 1));
      aggregations.forEach(aggregation -> aggregation.resize(capacity));
    }
    for (Aggregation aggregation : aggregations) {
      aggregation.add(rows[from], rows[end - 1], groups, table.size() == 1);
    }
    // A state that shrinks gives bytes back.
    return end < to && !budget.isSpent() ? consume(rows, end, to) : end;
  }

  @Override
  public void finish(Fields page) {
    int count = table.size();
    Fields message = new Fields().addNumber(Groups.COUNT_FIELD_NUMBER, count);
    for (Values key : table.keys()) {
      message.add(Groups.KEYS_FIELD_NUMBER, key.serialize(count));
    }
    Map<Aggregation, ByteString> states = new HashMap<>();
    for (Aggregation output : outputs) {
      message.add(
          Groups.STATES_FIELD_NUMBER, states.computeIfAbsent(output, one -> one.serialize(count)));
    }
    page.add(Page.GROUPS_FIELD_NUMBER, message.toByteString());
  }
}
