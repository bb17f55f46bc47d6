package hbasefdw.operator;

import hbasefdw.expression.Evaluator;
import hbasefdw.vector.Batch;
import hbasefdw.vector.LongValues;
import hbasefdw.vector.Values;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongUnaryOperator;

/**
 * Groups by keys that fit in one word together, so that no key is compared or copied. The fields
 * widen as new values come, until the word is too narrow: the groups must then move elsewhere.
 */
final class PackedKeys implements GroupTable {
  /** Bounds the lists of values, which are not charged to the budget. */
  static final int MAX_KEYS = 8;

  /** A number is an int. */
  private static final int MAX_FIELD_BITS = Integer.SIZE - 1;

  private final KeyField[] fields;

  /** Field i has the bits from {@code shifts[i]} up to {@code shifts[i + 1]}. */
  private final int[] shifts;

  /** Of the rows last packed, by their index in the selection. */
  private final long[] words;

  private final WordTable table;

  PackedKeys(List<Evaluator> keys, Batch batch, PageBudget budget) {
    fields = keys.stream().map(key -> newField(key, batch)).toArray(KeyField[]::new);
    shifts = new int[fields.length + 1];
    words = new long[batch.capacity];
    table = new WordTable(budget);
  }

  private static KeyField newField(Evaluator key, Batch batch) {
    return key.result instanceof LongValues
        ? new RangeField((LongValues) key.result)
        : new ListedField(key, batch);
  }

  /** Readies {@code rows[from..to)} for {@link #assign}, or returns false if they do not fit. */
  boolean pack(int[] rows, int from, int to) {
    Arrays.fill(words, from, to, 0);
    for (int i = 0; i < fields.length; i++) {
      if (!fields[i].pack(rows, from, to, words, shifts[i])) {
        return widen(i, rows, from, to) && pack(rows, from, to);
      }
    }
    return true;
  }

  private boolean widen(int index, int[] rows, int from, int to) {
    int[] numbers = numbersOf(index);
    KeyField wider = fields[index].widened(rows, from, to, numbers);
    if (wider == null || wider.bits() > MAX_FIELD_BITS) {
      return false;
    }
    int low = shifts[index];
    int high = shifts[index + 1];
    int gain = wider.bits() - (high - low);
    if (shifts[fields.length] + gain > WordTable.MAX_BITS) {
      return false;
    }
    fields[index] = wider;
    for (int i = index + 1; i < shifts.length; i++) {
      shifts[i] += gain;
    }
    LongUnaryOperator renumbering = wider.renumbering();
    long[] groupWords = table.words();
    for (int group = 0; group < numbers.length; group++) {
      long below = groupWords[group] & ((1L << low) - 1);
      long above = groupWords[group] >>> high << (high + gain);
      groupWords[group] = above | (renumbering.applyAsLong(numbers[group]) << low) | below;
    }
    table.setBits(shifts[fields.length]);
    return true;
  }

  /** Returns a field's number in each group. */
  private int[] numbersOf(int index) {
    long[] groupWords = table.words();
    int shift = shifts[index];
    long mask = (1L << (shifts[index + 1] - shift)) - 1;
    int[] numbers = new int[table.size()];
    for (int group = 0; group < numbers.length; group++) {
      numbers[group] = (int) ((groupWords[group] >>> shift) & mask);
    }
    return numbers;
  }

  @Override
  public int size() {
    return table.size();
  }

  @Override
  public int assign(int[] rows, int from, int to, int[] groups, int stateBytes) {
    if (table.findEach(words, rows, from, to, groups)) {
      return to;
    }
    int bytesPerGroup = stateBytes;
    for (KeyField field : fields) {
      bytesPerGroup += field.bytesPerGroup();
    }
    return table.addEach(words, rows, from, to, groups, bytesPerGroup);
  }

  @Override
  public Values[] keys() {
    Values[] keys = new Values[fields.length];
    Arrays.setAll(keys, index -> fields[index].unpack(numbersOf(index)));
    return keys;
  }
}
