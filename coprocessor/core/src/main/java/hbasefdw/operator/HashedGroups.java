package hbasefdw.operator;

import static hbasefdw.vector.Values.NO_GROUP;

import hbasefdw.expression.Evaluator;
import hbasefdw.vector.Values;
import java.util.List;

/** Groups by keys of any number, type and size. */
final class HashedGroups implements GroupTable {
  private final KeyImages images;
  private final PageBudget budget;
  private final int keyBytes;
  private int capacity;

  HashedGroups(List<Evaluator> keys, int batchCapacity, PageBudget budget) {
    this.budget = budget;
    images = new KeyImages(keys, batchCapacity);
    keyBytes = images.bytesPerGroup();
  }

  /** Starts with the groups of another table, which has paid for all but their slots. */
  void takeOver(GroupTable other) {
    capacity = other.size();
    images.load(other.keys(), capacity);
    budget.spendBytes((long) capacity * KeyImages.SLOT_BYTES_PER_GROUP);
  }

  @Override
  public int size() {
    return images.size();
  }

  @Override
  public int assign(int[] rows, int from, int to, int[] groups, int stateBytes) {
    images.findEach(rows, from, to, groups);
    for (int i = from; i < to; i++) {
      int row = rows[i];
      if (groups[row] == NO_GROUP) {
        groups[row] = images.find(row);
      }
      if (groups[row] == NO_GROUP) {
        groups[row] = images.size();
        if (addGroup(row, keyBytes + stateBytes)) {
          return i + 1;
        }
      }
    }
    return to;
  }

  /** Returns whether this spent the budget. */
  private boolean addGroup(int row, int bytesPerGroup) {
    if (images.size() == capacity) {
      capacity = budget.grownCapacity(capacity, bytesPerGroup);
      images.resize(capacity);
    }
    return budget.isSpentBy(bytesPerGroup + images.add(row));
  }

  @Override
  public Values[] keys() {
    return images.keys();
  }
}
