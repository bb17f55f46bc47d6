package hbasefdw.cache;

import hbasefdw.vector.Selection;
import hbasefdw.vector.Values;
import java.util.Arrays;

/** Immutable longs, each stored as its distance from the least, in as few bytes as all fit in. */
final class PackedLongs {
  private final long least;
  private final long size;

  // At most one is not null. None is if all values are equal.
  private byte[] bytes;
  private char[] chars;
  private int[] ints;
  private long[] longs;

  PackedLongs(long[] values, int count) {
    long low = count == 0 ? 0 : values[0];
    long high = low;
    for (int i = 1; i < count; i++) {
      low = Math.min(low, values[i]);
      high = Math.max(high, values[i]);
    }
    least = low;
    int bits = Long.SIZE - Long.numberOfLeadingZeros(high - low);
    size = 2L * Values.ARRAY_OVERHEAD + (long) count * pack(values, count, bits);
  }

  /** Returns the bytes that a value takes. */
  private int pack(long[] values, int count, int bits) {
    if (bits == 0) {
      return 0;
    } else if (bits <= Byte.SIZE) {
      bytes = new byte[count];
      for (int i = 0; i < count; i++) {
        bytes[i] = (byte) (values[i] - least);
      }
      return Byte.BYTES;
    } else if (bits <= Character.SIZE) {
      chars = new char[count];
      for (int i = 0; i < count; i++) {
        chars[i] = (char) (values[i] - least);
      }
      return Character.BYTES;
    } else if (bits <= Integer.SIZE) {
      ints = new int[count];
      Arrays.setAll(ints, i -> (int) (values[i] - least));
      return Integer.BYTES;
    }
    longs = Arrays.copyOf(values, count);
    return Long.BYTES;
  }

  long size() {
    return size;
  }

  long get(int index) {
    if (longs != null) {
      return longs[index];
    } else if (ints != null) {
      return least + Integer.toUnsignedLong(ints[index]);
    } else if (chars != null) {
      return least + chars[index];
    }
    return bytes == null ? least : least + Byte.toUnsignedInt(bytes[index]);
  }

  /** Sets {@code target[row]} to the value at {@code first + row}, for at least the selection. */
  void read(int first, Selection selection, long[] target) {
    int count = selection.end();
    if (isSparse(selection)) {
      for (int i = 0; i < selection.size; i++) {
        target[selection.rows[i]] = get(first + selection.rows[i]);
      }
    } else if (longs != null) {
      System.arraycopy(longs, first, target, 0, count);
    } else if (ints != null) {
      for (int row = 0; row < count; row++) {
        target[row] = least + Integer.toUnsignedLong(ints[first + row]);
      }
    } else if (chars != null) {
      for (int row = 0; row < count; row++) {
        target[row] = least + chars[first + row];
      }
    } else if (bytes != null) {
      for (int row = 0; row < count; row++) {
        target[row] = least + Byte.toUnsignedInt(bytes[first + row]);
      }
    } else {
      Arrays.fill(target, 0, count, least);
    }
  }

  /** The same for values that fit an int. They are scales and codes, which mostly fit a byte. */
  void read(int first, Selection selection, int[] target) {
    int count = selection.end();
    int base = (int) least;
    if (chars != null || ints != null || isSparse(selection)) {
      for (int i = 0; i < selection.size; i++) {
        target[selection.rows[i]] = (int) get(first + selection.rows[i]);
      }
    } else if (bytes != null) {
      for (int row = 0; row < count; row++) {
        target[row] = base + Byte.toUnsignedInt(bytes[first + row]);
      }
    } else {
      Arrays.fill(target, 0, count, base);
    }
  }

  /** Otherwise it is cheaper to unpack every row than to pick some. */
  private static boolean isSparse(Selection selection) {
    return 4 * selection.size < selection.end();
  }
}
