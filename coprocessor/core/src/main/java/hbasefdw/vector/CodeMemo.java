package hbasefdw.vector;

import java.util.Arrays;

/**
 * A number, from zero, for NULL and for each code of a coded column, while its dictionary lasts.
 */
public final class CodeMemo {
  private static final int UNKNOWN = Integer.MIN_VALUE;

  private final BytesValues column;
  private final Selection samples;
  private BytesValues dictionary;

  /** NULL's comes first. */
  private int[] numbers = new int[0];

  public CodeMemo(Batch batch, BytesValues column) {
    this.column = column;
    samples = batch.newSelection();
  }

  /**
   * Returns one of {@code rows[from..to)} for each value that has no number. The caller must {@link
   * #put} them all, or {@link #forget}.
   */
  public Selection sampleUnknown(int[] rows, int from, int to) {
    followDictionary();
    samples.size = 0;
    for (int i = from; i < to; i++) {
      int slot = slot(rows[i]);
      if (numbers[slot] == UNKNOWN) {
        numbers[slot] = 0;
        samples.rows[samples.size++] = rows[i];
      }
    }
    return samples;
  }

  public void put(int row, int number) {
    numbers[slot(row)] = number;
  }

  public void forget() {
    dictionary = null;
  }

  /** Keeps the selected rows whose number is 1. That of the others must be 0. */
  public void filter(Selection selection) {
    int[] rows = selection.rows;
    int kept = 0;
    for (int i = 0, size = selection.size; i < size; i++) {
      int row = rows[i];
      rows[kept] = row;
      kept += numbers[slot(row)];
    }
    selection.size = kept;
  }

  /**
   * Sets the bits of each row's number in {@code words[from..to)}, from bit {@code shift} up.
   * Returns false if a row has none, and so was passed over.
   */
  public boolean pack(int[] rows, int from, int to, long[] words, int shift) {
    followDictionary();
    long factor = 1L << shift;
    int allBits = 0;
    for (int i = from; i < to; i++) {
      int number = numbers[slot(rows[i])];
      allBits |= number;
      words[i] |= (number & Integer.MAX_VALUE) * factor;
    }
    return allBits >= 0;
  }

  private int slot(int row) {
    return column.codes[row] + (column.nulls[row] ? 0 : 1);
  }

  private void followDictionary() {
    if (dictionary != column.dictionary() || numbers.length <= column.dictionarySize()) {
      dictionary = column.dictionary();
      numbers = new int[column.dictionarySize() + 1];
      Arrays.fill(numbers, UNKNOWN);
    }
  }
}
