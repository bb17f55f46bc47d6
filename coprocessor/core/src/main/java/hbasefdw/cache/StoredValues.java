package hbasefdw.cache;

import hbasefdw.vector.Selection;
import hbasefdw.vector.Values;

/** One type's values in a chunk, without the NULL flags. Immutable. */
interface StoredValues {
  /** Collects them, one row at a time. */
  interface Builder {
    /** Returns false, and adds nothing, if the value is of a sort that is not stored. */
    boolean add(Values source, int row);

    /** Adds a row that has no value. */
    void skip();

    /** Returns the memory that it holds. */
    long size();

    StoredValues build();
  }

  /** Gives each selected row the value at {@code first + row}. It may overwrite other rows. */
  void read(int first, Selection selection, Values target);

  /** Gives one row its value, in the plain form. */
  void readOne(int index, Values target, int row);

  long size();
}
