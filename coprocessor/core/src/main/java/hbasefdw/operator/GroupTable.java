package hbasefdw.operator;

import hbasefdw.vector.Values;

/** Numbers the distinct images of a page's keys, in the order in which they come. */
interface GroupTable {
  /** Returns how many groups there are. */
  int size();

  /**
   * Finds or adds the group of each of {@code rows[from..to)}, and charges the budget for the new
   * ones. It stops after the group that spends the budget, unless that was spent already.
   *
   * @param stateBytes what else a group costs
   * @return the index after the last row that has its group
   */
  int assign(int[] rows, int from, int to, int[] groups, int stateBytes);

  /** Returns the keys of the groups, which are only to be read. */
  Values[] keys();
}
