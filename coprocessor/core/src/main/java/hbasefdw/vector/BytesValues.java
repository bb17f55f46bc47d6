package hbasefdw.vector;

import hbasefdw.plan.Strings;
import hbasefdw.plan.Type.Kind;
import hbasefdw.plan.Vector;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Strings, as slices of arrays that others own. Each has its first eight bytes at hand as a long,
 * which settles most comparisons and hashes with no loop.
 *
 * <p>A column may instead be coded: each row then has only its NULL flag and the index of its value
 * in a dictionary, until it is looked up.
 */
public final class BytesValues extends Values {
  public byte[][] arrays = new byte[0][];
  public int[] offsets = new int[0];
  public int[] lengths = new int[0];
  long[] prefixes = new long[0];

  /** In the coded form, each row's index in the dictionary, and 0 for NULL. */
  public int[] codes = new int[0];

  private BytesValues dictionary;
  private int dictionarySize;
  private BytesValues measured;
  private int longestEntry;

  /** Filled only for CHAR. Found once, as a kept value may be compared with every row. */
  private int[] trimmedLengths = new int[0];

  private final boolean ignoresTrailingBlanks;

  BytesValues(boolean ignoresTrailingBlanks) {
    this.ignoresTrailingBlanks = ignoresTrailingBlanks;
  }

  public void set(int index, byte[] array, int offset, int length) {
    // The array seldom changes, and storing a reference costs a barrier of the garbage collector.
    if (arrays[index] != array) {
      arrays[index] = array;
    }
    offsets[index] = offset;
    lengths[index] = length;
    prefixes[index] = Bytes.readPrefix(array, offset, length);
    if (ignoresTrailingBlanks) {
      trimmedLengths[index] = trimmedLength(index);
    }
  }

  /** Starts the coded form, or ends it if given null. The entries must never change. */
  public void setDictionary(BytesValues entries, int size) {
    dictionary = entries;
    dictionarySize = size;
  }

  /** Returns the entries that the codes stand for, or null in the plain form. */
  public BytesValues dictionary() {
    return dictionary;
  }

  public int dictionarySize() {
    return dictionarySize;
  }

  /** Returns the length of the dictionary's longest entry. */
  public int longestEntry() {
    if (measured != dictionary) {
      measured = dictionary;
      longestEntry = Arrays.stream(dictionary.lengths, 0, dictionarySize).max().orElse(0);
    }
    return longestEntry;
  }

  /** Gives the selected rows their plain form as well as their codes. */
  public void lookUp(Selection selection) {
    lookUp(selection.rows, 0, selection.size);
  }

  @Override
  public void lookUp(int[] rows, int from, int to) {
    for (int i = from; dictionary != null && i < to; i++) {
      copy(rows[i], this, rows[i]);
    }
  }

  /** Returns a value's length without its trailing blanks. */
  public int trimmedLength(int index) {
    int length = lengths[index];
    while (length > 0 && arrays[index][offsets[index] + length - 1] == ' ') {
      length--;
    }
    return length;
  }

  @Override
  public int compare(int index, Values other, int otherIndex) {
    BytesValues right = (BytesValues) other;
    if (ignoresTrailingBlanks) {
      return compareFirst(
          index, trimmedLengths[index], right, otherIndex, right.trimmedLengths[otherIndex]);
    }
    int order = sign(prefixes[index] + Long.MIN_VALUE, right.prefixes[otherIndex] + Long.MIN_VALUE);
    if (order != 0) {
      return order;
    }
    int leftLength = lengths[index];
    int rightLength = right.lengths[otherIndex];
    return Math.min(leftLength, rightLength) <= Long.BYTES
        ? sign(leftLength, rightLength)
        : compareFirst(index, leftLength, right, otherIndex, rightLength);
  }

  private int compareFirst(
      int index, int length, BytesValues other, int otherIndex, int otherLength) {
    return Bytes.compare(
        arrays[index],
        offsets[index],
        length,
        other.arrays[otherIndex],
        other.offsets[otherIndex],
        otherLength);
  }

  @Override
  public void compareEach(Selection selection, Values other, long[] signs) {
    for (int i = 0; i < selection.size; i++) {
      int row = selection.rows[i];
      signs[row] = compare(row, other, row);
    }
  }

  @Override
  long hash(long seed, int index) {
    int length = lengths[index];
    long hash = mix(seed + length, prefixes[index]);
    for (int done = Long.BYTES; done < length; done += Long.BYTES) {
      hash = mix(hash, Bytes.readPrefix(arrays[index], offsets[index] + done, length - done));
    }
    return hash;
  }

  @Override
  public void hashEach(int[] rows, int from, int to, long[] hashes) {
    for (int i = from; i < to; i++) {
      hashRow(rows[i], hashes);
    }
  }

  @Override
  public void verifyEach(int[] rows, int from, int to, Values keys, int[] groups) {
    for (int i = from; i < to; i++) {
      verifyRow(rows[i], keys, groups);
    }
  }

  @Override
  public int bytesPerValue() {
    return 1 + REFERENCE_BYTES + (ignoresTrailingBlanks ? 4 : 3) * Integer.BYTES + Long.BYTES;
  }

  @Override
  void resizeArrays(int capacity) {
    arrays = Arrays.copyOf(arrays, capacity);
    offsets = Arrays.copyOf(offsets, capacity);
    lengths = Arrays.copyOf(lengths, capacity);
    trimmedLengths = Arrays.copyOf(trimmedLengths, ignoresTrailingBlanks ? capacity : 0);
    prefixes = Arrays.copyOf(prefixes, capacity);
    codes = Arrays.copyOf(codes, capacity);
  }

  @Override
  public Values gather(Kind kind, int[] indexes) {
    BytesValues gathered = new BytesValues(ignoresTrailingBlanks);
    gathered.nulls = new boolean[indexes.length];
    for (int i = 0; i < indexes.length; i++) {
      gathered.nulls[i] = nulls[indexes[i]];
    }
    gathered.codes = indexes;
    gathered.dictionary = this;
    return gathered;
  }

  /** Returns where a value is: in the dictionary if there is one, or else here. */
  private int entryOf(int index) {
    return dictionary == null ? index : codes[index];
  }

  @Override
  void copyValue(int index, Values source, int sourceIndex) {
    BytesValues holder = (BytesValues) source;
    BytesValues from = holder.dictionary == null ? holder : holder.dictionary;
    int entry = holder.entryOf(sourceIndex);
    if (arrays[index] != from.arrays[entry]) {
      arrays[index] = from.arrays[entry];
    }
    offsets[index] = from.offsets[entry];
    lengths[index] = from.lengths[entry];
    prefixes[index] = from.prefixes[entry];
    if (ignoresTrailingBlanks) {
      trimmedLengths[index] =
          from.ignoresTrailingBlanks ? from.trimmedLengths[entry] : trimmedLength(index);
    }
  }

  @Override
  int keepValue(int index, Values source, int sourceIndex) {
    BytesValues from = (BytesValues) source;
    int length = from.lengths[sourceIndex];
    byte[] own = arrays[index];
    int growth = 0;
    if (own == null || own.length < length) {
      growth = own == null ? ARRAY_OVERHEAD + length : length - own.length;
      own = new byte[length];
    }
    System.arraycopy(from.arrays[sourceIndex], from.offsets[sourceIndex], own, 0, length);
    set(index, own, 0, length);
    return growth;
  }

  @Override
  boolean sameValueImage(int index, Values other, int otherIndex) {
    BytesValues right = (BytesValues) other;
    int length = lengths[index];
    return prefixes[index] == right.prefixes[otherIndex]
        && length == right.lengths[otherIndex]
        && (length <= Long.BYTES || compareFirst(index, length, right, otherIndex, length) == 0);
  }

  @Override
  void writeValues(Fields vector, int count) {
    BytesValues source = dictionary == null ? this : dictionary;
    int[] sizes = new int[count];
    long total = 0;
    for (int i = 0; i < count; i++) {
      sizes[i] = nulls[i] ? 0 : source.lengths[entryOf(i)];
      total += sizes[i];
    }
    ByteBuffer data = ByteBuffer.allocate(Math.toIntExact(total + Long.BYTES));
    int end = 0;
    for (int i = 0; i < count; i++) {
      int entry = entryOf(i);
      if (sizes[i] > Long.BYTES) {
        System.arraycopy(source.arrays[entry], source.offsets[entry], data.array(), end, sizes[i]);
      } else if (sizes[i] > 0) {
        data.putLong(end, source.prefixes[entry]);
      }
      end += sizes[i];
    }
    Fields strings =
        new Fields()
            .addPacked(Strings.LENGTHS_FIELD_NUMBER, sizes, count, true)
            .add(Strings.DATA_FIELD_NUMBER, data.array(), end);
    vector.add(Vector.STRINGS_FIELD_NUMBER, strings.toByteString());
  }
}
