package hbasefdw.operator;

import static hbasefdw.vector.Values.NO_GROUP;

import hbasefdw.expression.Evaluator;
import hbasefdw.vector.Batch;
import hbasefdw.vector.BytesValues;
import hbasefdw.vector.CodeMemo;
import hbasefdw.vector.Selection;
import hbasefdw.vector.Values;
import java.util.Collections;
import java.util.function.LongUnaryOperator;

/**
 * Numbers the few, short values of a key by listing them. A coded column is looked up in the list
 * once for each entry of its dictionary, and not for each row.
 */
final class ListedField implements KeyField {
  // These bound the list's memory. The budget is charged for each value in the groups that have it.
  private static final int MAX_VALUES = 4096;
  private static final int MAX_VALUE_BYTES = 256;

  private final Evaluator key;
  private final KeyImages list;
  private final int[] numbers;

  /** Null unless the key is a string. */
  private final CodeMemo memo;

  private int capacity;
  private long largestValue;
  private boolean isTooLong;
  private int bits;

  ListedField(Evaluator key, Batch batch) {
    this.key = key;
    list = new KeyImages(Collections.singletonList(key), batch.capacity);
    numbers = new int[batch.capacity];
    memo = key.result instanceof BytesValues ? new CodeMemo(batch, (BytesValues) key.result) : null;
  }

  @Override
  public int bits() {
    return bits;
  }

  @Override
  public boolean pack(int[] rows, int from, int to, long[] words, int shift) {
    if (memo != null && ((BytesValues) key.result).dictionary() != null) {
      return packCodes(rows, from, to, words, shift);
    }
    if (!number(rows, from, to)) {
      return false;
    }
    long factor = 1L << shift;
    for (int i = from; i < to; i++) {
      words[i] |= numbers[rows[i]] * factor;
    }
    return fits();
  }

  private boolean packCodes(int[] rows, int from, int to, long[] words, int shift) {
    if (!memo.pack(rows, from, to, words, shift)) {
      Selection samples = memo.sampleUnknown(rows, from, to);
      if (!number(samples.rows, 0, samples.size)) {
        memo.forget();
        return false;
      }
      for (int i = 0; i < samples.size; i++) {
        memo.put(samples.rows[i], numbers[samples.rows[i]]);
      }
      memo.pack(rows, from, to, words, shift);
    }
    return fits();
  }

  /** Finds or lists the rows' values. Returns false if the list has outgrown its limits. */
  private boolean number(int[] rows, int from, int to) {
    list.findEach(rows, from, to, numbers);
    for (int i = from; i < to; i++) {
      int row = rows[i];
      if (numbers[row] == NO_GROUP) {
        numbers[row] = list.find(row);
      }
      if (numbers[row] == NO_GROUP) {
        numbers[row] = add(row);
        if (isOverfull()) {
          return false;
        }
      }
    }
    return true;
  }

  private int add(int row) {
    if (list.size() == capacity) {
      capacity = Math.max(2 * capacity, 16);
      list.resize(capacity);
    }
    long bytes = list.add(row) - Values.ARRAY_OVERHEAD;
    if (bytes > MAX_VALUE_BYTES) {
      isTooLong = true;
    } else {
      largestValue = Math.max(largestValue, bytes);
    }
    return list.size() - 1;
  }

  private boolean fits() {
    return list.size() <= 1 << bits;
  }

  private boolean isOverfull() {
    return list.size() > MAX_VALUES || isTooLong;
  }

  /** The numbers stay as they are, so it widens itself. */
  @Override
  public KeyField widened(int[] rows, int from, int to, int[] groupNumbers) {
    if (isOverfull()) {
      return null;
    }
    bits = Integer.SIZE - Integer.numberOfLeadingZeros(list.size() - 1);
    return this;
  }

  @Override
  public LongUnaryOperator renumbering() {
    return LongUnaryOperator.identity();
  }

  @Override
  public Values unpack(int[] groupNumbers) {
    return list.keys()[0].gather(key.kind, groupNumbers);
  }

  @Override
  public int bytesPerGroup() {
    return key.result.bytesPerValue() + (int) largestValue;
  }
}
