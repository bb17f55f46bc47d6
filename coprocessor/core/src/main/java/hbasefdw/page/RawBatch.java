package hbasefdw.page;

import hbasefdw.vector.Batch;
import hbasefdw.vector.RawColumn;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.LongConsumer;

/**
 * Undecoded rows on their way from a source to a {@link PageTask}. It copies what it is given, so a
 * source may release its blocks at once. Reusable; not thread-safe.
 */
public final class RawBatch {
  public static final int CAPACITY = 1024;

  /** Cells that lie in one array, noted now and copied later. */
  public static final class Cells {
    private static final int FIELDS = 3;

    /** Each cell's slot, offset and length. */
    private final int[] fields;

    private int end;

    public Cells(int capacity) {
      fields = new int[FIELDS * capacity];
    }

    public void add(int slot, int offset, int length) {
      fields[end + 2] = length;
      fields[end + 1] = offset;
      fields[end] = slot;
      end += FIELDS;
    }
  }

  private static final int FULL_BYTES = 1 << 20;
  private static final int LARGE_BYTES = 2 * FULL_BYTES;
  private static final int INITIAL_BYTES = 1 << 14;

  private final int[] keyOffsets = new int[CAPACITY];
  private final int[] keyLengths = new int[CAPACITY];
  private final int[][] cellOffsets;
  private final int[][] cellLengths;
  private final ByteBuffer numberBytes = ByteBuffer.allocate(Long.BYTES);
  private byte[] arena = new byte[INITIAL_BYTES];
  private LongConsumer holdLargeRow = bytes -> {};
  private int used;
  private int size;

  /** Makes a batch with a slot for each of {@link CellScope#cells()}; a task ignores any more. */
  public RawBatch(int cellCount) {
    cellOffsets = new int[cellCount][CAPACITY];
    cellLengths = new int[cellCount][CAPACITY];
    markMissing(0, CAPACITY);
  }

  /** It is told the size before the batch grows for a large row, and may throw. */
  public void onLargeRow(LongConsumer hold) {
    holdLargeRow = hold;
  }

  /** For a source that gathers some of a row's bytes elsewhere first. */
  public void expectBytes(long bytes) {
    if (bytes > LARGE_BYTES) {
      holdLargeRow.accept(bytes);
    }
  }

  /** Adds a row whose cells are all missing. The batch must hold fewer than CAPACITY rows. */
  public void beginRow(byte[] key, int offset, int length) {
    keyOffsets[size] = append(key, offset, length);
    keyLengths[size++] = length;
  }

  /** Sets or replaces a cell of the last row. */
  public void setCell(int slot, byte[] source, int offset, int length) {
    cellOffsets[slot][size - 1] = append(source, offset, length);
    cellLengths[slot][size - 1] = length;
  }

  /** Sets a cell of the last row to a number's eight bytes, big-endian. */
  public void setCell(int slot, long number) {
    setCell(slot, numberBytes.putLong(0, number).array(), 0, Long.BYTES);
  }

  /** Sets cells of the last row, and empties their list. */
  public void moveCells(Cells cells, byte[] source) {
    int[] fields = cells.fields;
    for (int at = 0; at < cells.end; at += Cells.FIELDS) {
      setCell(fields[at], source, fields[at + 1], fields[at + 2]);
    }
    cells.end = 0;
  }

  public void discardLastRow() {
    used = keyOffsets[--size];
    markMissing(size, size + 1);
  }

  public int size() {
    return size;
  }

  /** Whether no further row should be begun. The last row may still take cells. */
  public boolean isFull() {
    return size == CAPACITY || used >= FULL_BYTES;
  }

  public void clear() {
    markMissing(0, size);
    size = 0;
    used = 0;
  }

  /** Returns a copy of a row's key. */
  public byte[] key(int row) {
    return Arrays.copyOfRange(arena, keyOffsets[row], keyOffsets[row] + keyLengths[row]);
  }

  /** Returns a copy of a row's cell, or null if it is missing. */
  public byte[] cell(int row, int slot) {
    int offset = cellOffsets[slot][row];
    int length = cellLengths[slot][row];
    return length == RawColumn.MISSING ? null : Arrays.copyOfRange(arena, offset, offset + length);
  }

  /** Shows a batch as many rows as it takes, from {@code firstRow} on, and returns their number. */
  int lendTo(Batch batch, int firstRow) {
    int count = lendKeys(batch, firstRow);
    for (int slot = 0; slot < batch.cells.length; slot++) {
      lendCell(slot, batch.cells[slot], firstRow, count);
    }
    return count;
  }

  int lendKeys(Batch batch, int firstRow) {
    int count = Math.min(size - firstRow, batch.capacity);
    batch.keys.pointAt(
        arena, slice(keyOffsets, firstRow, count), slice(keyLengths, firstRow, count));
    return count;
  }

  void lendCell(int slot, RawColumn target, int firstRow, int count) {
    target.pointAt(
        arena,
        slice(cellOffsets[slot], firstRow, count),
        slice(cellLengths[slot], firstRow, count));
  }

  private static int[] slice(int[] array, int first, int count) {
    return first == 0 ? array : Arrays.copyOfRange(array, first, first + count);
  }

  private int append(byte[] source, int offset, int length) {
    int start = used;
    if (length > arena.length - start) {
      long needed = (long) start + length;
      expectBytes(needed);
      // Beyond that, it has little more room than has been paid for.
      long ample = needed > LARGE_BYTES ? needed + needed / 4 : 2L * arena.length;
      arena = Arrays.copyOf(arena, Math.toIntExact(Math.max(needed, ample)));
    }
    System.arraycopy(source, offset, arena, start, length);
    used = start + length;
    return start;
  }

  private void markMissing(int fromRow, int toRow) {
    for (int[] lengths : cellLengths) {
      Arrays.fill(lengths, fromRow, toRow, RawColumn.MISSING);
    }
  }
}
