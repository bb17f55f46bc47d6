package hbasefdw.vector;

import java.util.Arrays;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Some rows of a batch, ascending. */
public final class Selection {
  private static final int[] ASCENDING = IntStream.range(0, 1024).toArray();

  /** A vectorized loop does about so many rows in the time that another does one. */
  private static final int DENSE_RATIO = 3;

  public final int[] rows;
  public int size;

  Selection(int capacity) {
    rows = new int[capacity];
  }

  public static Selection ofFirstRow() {
    Selection selection = new Selection(1);
    selection.size = 1;
    return selection;
  }

  public void selectFirst(int count) {
    System.arraycopy(ASCENDING, 0, rows, 0, Math.min(count, ASCENDING.length));
    for (int row = ASCENDING.length; row < count; row++) {
      rows[row] = row;
    }
    size = count;
  }

  /** Returns the row after the last that is selected. */
  public int end() {
    return size == 0 ? 0 : rows[size - 1] + 1;
  }

  /** Whether a loop had better take every row before {@link #end} than pick the selected ones. */
  boolean isDense() {
    return DENSE_RATIO * size >= end();
  }

  /** Returns how many of the selected rows come before a given one. */
  public int countBefore(int row) {
    if (row >= end()) {
      return size;
    }
    int found = Arrays.binarySearch(rows, 0, size, row);
    return found >= 0 ? found : -found - 1;
  }

  /** Selects the rows of {@code source} from {@code first} to {@code last}, both included. */
  public void selectBetween(Selection source, int first, int last) {
    int from = source.countBefore(first);
    size = source.countBefore(last + 1) - from;
    System.arraycopy(source.rows, from, rows, 0, size);
  }

  public void selectAll(Selection source) {
    System.arraycopy(source.rows, 0, rows, 0, source.size);
    size = source.size;
  }

  /** Keeps the rows that pass a test. This costs a virtual call a row. */
  public void retain(IntPredicate test) {
    int kept = 0;
    for (int i = 0; i < size; i++) {
      rows[kept] = rows[i];
      kept += test.test(rows[i]) ? 1 : 0;
    }
    size = kept;
  }

  /** Drops the rows at which a value is NULL. */
  public void dropNulls(Values values) {
    if (values.mayHaveNulls()) {
      selectWhere(this, values.nulls, false);
    }
  }

  /** Selects the rows of {@code source}, which may be this, whose flag is as wanted. */
  public void selectWhere(Selection source, boolean[] flags, boolean wanted) {
    int inversion = wanted ? 0 : 1;
    int kept = 0;
    for (int i = 0, count = source.size; i < count; i++) {
      int row = source.rows[i];
      rows[kept] = row;
      kept += (flags[row] ? 1 : 0) ^ inversion;
    }
    size = kept;
  }

  /** Selects the rows of {@code source}, which may be this, by whether a BOOLEAN is true. */
  public void selectWhereTrue(Selection source, LongValues condition, boolean wanted) {
    int inversion = wanted ? 0 : 1;
    int kept = 0;
    for (int i = 0; i < source.size; i++) {
      int row = source.rows[i];
      rows[kept] = row;
      kept += ((condition.nulls[row] ? 0 : 1) & (int) condition.values[row]) ^ inversion;
    }
    size = kept;
  }
}
