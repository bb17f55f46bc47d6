package hbasefdw.vector;

/**
 * One step over the selected rows of a batch. Its inputs and its output are bound when the plan is
 * compiled. It hands back the rows that it cannot do exactly, and may narrow the selection.
 */
@FunctionalInterface
public interface Kernel {
  Kernel NOTHING = selection -> {};

  void apply(Selection selection);
}
