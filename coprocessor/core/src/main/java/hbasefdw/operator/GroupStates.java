package hbasefdw.operator;

import hbasefdw.vector.Batch;
import hbasefdw.vector.Runs;
import hbasefdw.vector.Selection;
import hbasefdw.vector.Values;
import java.util.List;

/** One kind of accumulator's state in every group, in primitive arrays. It never sees a NULL. */
interface GroupStates {
  /** Hands back the inputs that {@link #add} could not take. */
  default void screen(Batch batch, Selection inputs) {}

  /** Adds each input to the state and the count of its group. Cannot fail. */
  void add(Selection inputs, int[] groups, long[] counts);

  /** Likewise for whole runs. The argument, if there is one, is their float. */
  default void addRuns(Selection inputs, Runs runs, int[] groups, long[] counts) {
    throw new IllegalStateException("this accumulator takes no runs");
  }

  /** As {@link #add}, while there is only one group, so that a state may stay in registers. */
  default void addToOnly(Selection inputs, int[] groups, long[] counts) {
    add(inputs, groups, counts);
  }

  /**
   * Returns the memory of each group from now on. Any more is charged to the budget as it is taken.
   */
  int bytesPerGroup();

  void resize(int capacity);

  /** Returns the vectors of the State, in which the caller marks the NULLs. Called once. */
  List<Values> finish(int groupCount);
}
