package hbasefdw.expression;

import hbasefdw.vector.Kernel;
import hbasefdw.vector.Selection;

/** A kernel that can often tell beforehand that no row of a batch will fail. */
interface BulkKernel extends Kernel {
  /**
   * Does every selected row and returns true, or returns false if they need {@link #apply}. It is
   * also given rows whose arguments are NULL, and may write anything to those and to unselected
   * ones. It hands nothing back.
   */
  boolean tryAll(Selection selection);
}
