package hbasefdw.operator;

import hbasefdw.vector.Runs;
import hbasefdw.vector.Selection;
import hbasefdw.vector.Values;
import java.util.Collections;
import java.util.List;

/** COUNT, which needs nothing but the count that every accumulator has. */
final class CountStates implements GroupStates {
  @Override
  public void add(Selection inputs, int[] groups, long[] counts) {
    for (int i = 0; i < inputs.size; i++) {
      counts[groups[inputs.rows[i]]]++;
    }
  }

  @Override
  public void addToOnly(Selection inputs, int[] groups, long[] counts) {
    counts[0] += inputs.size;
  }

  @Override
  public void addRuns(Selection inputs, Runs runs, int[] groups, long[] counts) {
    for (int i = 0; i < inputs.size; i++) {
      counts[groups[inputs.rows[i]]] += runs.counts[inputs.rows[i]];
    }
  }

  @Override
  public int bytesPerGroup() {
    return 0;
  }

  @Override
  public void resize(int capacity) {}

  @Override
  public List<Values> finish(int groupCount) {
    return Collections.emptyList();
  }
}
