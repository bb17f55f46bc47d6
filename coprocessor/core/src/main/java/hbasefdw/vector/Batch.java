package hbasefdw.vector;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;

/**
 * The rows being processed: their raw bytes, and which of them go back to PostgreSQL unevaluated.
 * One instance serves a whole page, so that kernels can be bound to it once.
 */
public final class Batch {
  /** The bytes of strings that may be read or made for one batch. Bounds both time and memory. */
  private static final int STRING_ALLOWANCE = 16 << 20;

  public final int capacity;
  public final RawColumn keys = new RawColumn();
  public final RawColumn[] cells;

  /** Null unless its rows stand for runs. */
  public Runs runs;

  private final boolean[] handedBack;
  private boolean anyHandedBack;
  private int allowance;
  private byte[] scratch = new byte[0];
  private int scratchUsed;

  public Batch(int capacity, int cellCount) {
    this.capacity = capacity;
    handedBack = new boolean[capacity];
    cells = new RawColumn[cellCount];
    Arrays.setAll(cells, slot -> new RawColumn());
  }

  /** Forgets the previous rows. */
  public void reset() {
    Arrays.fill(handedBack, false);
    anyHandedBack = false;
    allowance = STRING_ALLOWANCE;
    scratchUsed = 0;
  }

  public Selection newSelection() {
    return new Selection(capacity);
  }

  public void handBack(int row) {
    handedBack[row] = true;
    anyHandedBack = true;
  }

  public void handBackAll(Selection selection) {
    for (int i = 0; i < selection.size; i++) {
      handBack(selection.rows[i]);
    }
  }

  public void dropHandedBack(Selection selection) {
    if (anyHandedBack) {
      selection.selectWhere(selection, handedBack, false);
    }
  }

  /** Returns the first handed-back row from {@code start} on, or else {@code end}. */
  public int nextHandedBack(int start, int end) {
    int row = anyHandedBack ? start : end;
    while (row < end && !handedBack[row]) {
      row++;
    }
    return row;
  }

  public boolean isHandedBack(int row) {
    return handedBack[row];
  }

  /** Takes from the allowance for strings. If that fails, the caller must hand the row back. */
  public boolean afford(long bytes) {
    if (bytes > allowance) {
      return false;
    }
    allowance -= (int) bytes;
    return true;
  }

  /**
   * Reserves room for a string that lasts until the next batch.
   *
   * @return its offset in {@link #scratch()}, or -1 if the row must be handed back
   */
  public int reserve(long bytes) {
    if (!afford(bytes)) {
      return -1;
    }
    int length = (int) bytes;
    if (length > scratch.length - scratchUsed) {
      // Earlier strings keep the old array alive, so nothing is copied.
      scratch = new byte[Math.max(length, Math.min(2 * scratch.length, STRING_ALLOWANCE))];
      scratchUsed = 0;
    }
    scratchUsed += length;
    return scratchUsed - length;
  }

  public byte[] scratch() {
    return scratch;
  }

  /**
   * Makes a kernel of a function that does one row, and returns false to hand it back. This costs a
   * virtual call a row, so the cheapest and commonest kernels have loops of their own.
   */
  public Kernel eachRow(IntPredicate function) {
    return selection -> {
      for (int i = 0; i < selection.size; i++) {
        if (!function.test(selection.rows[i])) {
          handBack(selection.rows[i]);
        }
      }
    };
  }

  /** Runs kernels in turn, and after each drops the handed-back rows from the selection. */
  public Kernel inOrder(List<Kernel> kernels) {
    Kernel[] steps = kernels.toArray(new Kernel[0]);
    return selection -> {
      for (Kernel step : steps) {
        step.apply(selection);
        dropHandedBack(selection);
      }
    };
  }

  public Kernel inOrder(Kernel... kernels) {
    return inOrder(Arrays.asList(kernels));
  }
}
