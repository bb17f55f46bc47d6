package hbasefdw.vector;

import java.util.Arrays;

/** Some rows of a batch, ascending. */
public final class Selection {
  public final int[] rows;
  public int size;

  Selection(int capacity) {
    rows = new int[capacity];
  }

  public void selectFirst(int count) {
    for (int row = 0; row < count; row++) {
      rows[row] = row;
    }
    size = count;
  }

  /** Returns how many of the selected rows come before a given one. */
  public int countBefore(int row) {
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

  /** Selects the rows of {@code source}, which may be this, whose flag is as wanted. */
  public void selectWhere(Selection source, boolean[] flags, boolean wanted) {
    int kept = 0;
    for (int i = 0; i < source.size; i++) {
      int row = source.rows[i];
      rows[kept] = row;
      kept += flags[row] == wanted ? 1 : 0;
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
