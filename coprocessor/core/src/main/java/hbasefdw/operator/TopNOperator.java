package hbasefdw.operator;

import static hbasefdw.vector.InvalidPlanException.require;

import hbasefdw.expression.Evaluator;
import hbasefdw.expression.ExpressionCompiler;
import hbasefdw.plan.SortKey;
import hbasefdw.plan.TopN;
import hbasefdw.vector.Batch;
import hbasefdw.vector.Fields;
import hbasefdw.vector.Kernel;
import hbasefdw.vector.Selection;
import hbasefdw.vector.Types;
import hbasefdw.vector.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;

/** Keeps the page's first rows by the sort keys. It grows as rows come, never by the limit. */
final class TopNOperator implements Operator {
  /** A slot's boxed number, and its places in the queue and in the list, which both grow. */
  private static final int SLOT_BYTES = 16 + 4 * Values.REFERENCE_BYTES;

  private final long limit;
  private final SortKey[] orders;
  private final RowsWriter output;
  private final PageBudget budget;
  private final List<Kernel> preparation = new ArrayList<>();
  private final Values[] batchKeys;
  private final Values[] slotKeys;
  private final List<byte[][]> slotRows = new ArrayList<>();
  private final PriorityQueue<Integer> lastFirst;
  private final int bytesPerSlot;
  private int capacity;

  TopNOperator(TopN topN, ExpressionCompiler compiler, RowsWriter output, PageBudget budget) {
    this.output = output;
    this.budget = budget;
    limit = Integer.toUnsignedLong(topN.getLimit());
    orders = topN.getKeysList().toArray(new SortKey[0]);
    batchKeys = new Values[orders.length];
    slotKeys = new Values[orders.length];
    int bytes = SLOT_BYTES;
    for (int i = 0; i < orders.length; i++) {
      Evaluator key = compiler.compile(orders[i].getExpression());
      require(Types.isOrdered(key.kind), "a sort key is an ENUM");
      preparation.add(key::evaluate);
      batchKeys[i] = key.result;
      slotKeys[i] = Values.of(key.kind, 0);
      bytes += slotKeys[i].bytesPerValue();
    }
    bytesPerSlot = bytes;
    lastFirst = new PriorityQueue<>((left, right) -> compare(slotKeys, right, left));
  }

  @Override
  public List<Kernel> preparation() {
    return preparation;
  }

  @Override
  public int consume(int[] rows, int from, int to) {
    for (int i = from; i < to; i++) {
      if (slotRows.size() < limit) {
        store(newSlot(), rows[i]);
      } else if (beatsLast(rows[i])) {
        store(lastFirst.remove(), rows[i]);
      }
      if (budget.isSpent()) {
        return i + 1;
      }
    }
    return to;
  }

  @Override
  public void handBackSendable(Batch batch, Selection passed) {
    for (int i = 0; i < passed.size; i++) {
      if (slotRows.size() < limit || beatsLast(passed.rows[i])) {
        batch.handBack(passed.rows[i]);
      }
    }
  }

  private boolean beatsLast(int row) {
    return limit > 0 && compare(batchKeys, row, lastFirst.element()) < 0;
  }

  private int newSlot() {
    if (slotRows.size() == capacity) {
      capacity = budget.grownCapacity(capacity, bytesPerSlot);
      for (Values key : slotKeys) {
        key.resize(capacity);
      }
    }
    budget.spendBytes(bytesPerSlot);
    slotRows.add(null);
    return slotRows.size() - 1;
  }

  private void store(int slot, int row) {
    for (int i = 0; i < slotKeys.length; i++) {
      budget.spendBytes(slotKeys[i].keep(slot, batchKeys[i], row));
    }
    byte[][] copy = output.copy(row);
    budget.spendBytes(RowsWriter.sizeOf(copy) - RowsWriter.sizeOf(slotRows.set(slot, copy)));
    lastFirst.add(slot);
  }

  /** Returns a negative number if the given keys sort before those of a slot. */
  private int compare(Values[] keys, int index, int slot) {
    for (int i = 0; i < keys.length; i++) {
      boolean isNull = keys[i].nulls[index];
      if (isNull != slotKeys[i].nulls[slot]) {
        return isNull == orders[i].getNullsFirst() ? -1 : 1;
      }
      int order = isNull ? 0 : keys[i].compare(index, slotKeys[i], slot);
      if (order != 0) {
        return orders[i].getDescending() ? -order : order;
      }
    }
    return 0;
  }

  @Override
  public void finish(Fields page) {
    slotRows.forEach(output::addCopy);
  }
}
