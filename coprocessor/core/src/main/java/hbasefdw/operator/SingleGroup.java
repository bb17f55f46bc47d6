package hbasefdw.operator;

import hbasefdw.vector.Values;

/** The one group of an aggregate with no keys. It exists once a row has come. */
final class SingleGroup implements GroupTable {
  private final PageBudget budget;
  private int size;

  SingleGroup(PageBudget budget) {
    this.budget = budget;
  }

  @Override
  public int size() {
    return size;
  }

  /** Leaves {@code groups} at the zeros that it was made with. */
  @Override
  public int assign(int[] rows, int from, int to, int[] groups, int stateBytes) {
    if (size > 0) {
      return to;
    }
    size = 1;
    return budget.isSpentBy(stateBytes) ? from + 1 : to;
  }

  @Override
  public Values[] keys() {
    return new Values[0];
  }
}
