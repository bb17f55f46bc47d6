package hbasefdw.codec;

import hbasefdw.vector.RawColumn;
import hbasefdw.vector.Selection;
import hbasefdw.vector.Values;

/** Gives a batch values that are decoded already, in place of its raw cells or besides them. */
public interface ColumnSupply {
  /** Whether the batch has raw keys and cells, to be decoded first. */
  boolean hasRawRows();

  /** Completes a column in the selected rows, and hands back those for which it cannot. */
  void complete(int column, RawColumn raw, Values target, Selection selection);
}
