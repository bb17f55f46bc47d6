package hbasefdw.operator;

import hbasefdw.vector.Batch;
import hbasefdw.vector.Fields;
import hbasefdw.vector.Kernel;
import hbasefdw.vector.Selection;
import java.util.List;

/**
 * What a page does with the rows that pass. All that may hand a row back happens in the
 * preparation, before any state changes, so such a row leaves no trace.
 */
interface Operator {
  /** Returns the kernels that evaluate what {@link #consume} needs. */
  List<Kernel> preparation();

  /**
   * Takes {@code rows[from..to)} in order, and stops after the one that spends the budget. There is
   * at least one, and no handed-back row lies among them. If the budget is spent already, it may
   * take any number of them from one up.
   *
   * @return the index after the last row taken
   */
  int consume(int[] rows, int from, int to);

  /** Of prepared rows that lack their raw cells, hands back those that it might send. */
  default void handBackSendable(Batch batch, Selection passed) {}

  /** Adds what it has held back to the page's rows, or to the page. Called once. */
  void finish(Fields page);
}
