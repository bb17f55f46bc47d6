package hbasefdw.index;

import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.List;

/**
 * The bytes of an entry, and where in a cell's key they go. This is a stored format, of which
 * src/core/index_ranges.cpp has the other half.
 */
public final class Entries {
  private static final int UNDECODED = 1;
  private static final int DECODED = 2;

  // What may follow a zero byte.
  private static final int END_OF_IMAGES = 0;
  private static final int END_OF_IMAGE = 1;
  private static final int ZERO = 0xFF;

  /** More than all images can take, and little enough for a region's name. */
  private static final int MAX_ROW_BYTES = 8192;

  private static final byte QUALIFIER_START = 'e';

  private Entries() {}

  /** Returns the entry that every lookup reads. */
  public static byte[] undecoded(byte[] key) {
    ByteArrayOutputStream entry = new ByteArrayOutputStream();
    entry.write(UNDECODED);
    return finish(entry, key);
  }

  static byte[] of(List<byte[]> images, byte[] key) {
    ByteArrayOutputStream entry = new ByteArrayOutputStream();
    entry.write(DECODED);
    for (byte[] image : images) {
      for (byte next : image) {
        entry.write(next);
        if (next == 0) {
          entry.write(ZERO);
        }
      }
      entry.write(0);
      entry.write(END_OF_IMAGE);
    }
    return finish(entry, key);
  }

  private static byte[] finish(ByteArrayOutputStream entry, byte[] key) {
    entry.write(0);
    entry.write(END_OF_IMAGES);
    entry.write(key, 0, key.length);
    return entry.toByteArray();
  }

  /** Returns the key of the data row, or null if the bytes are not an entry. */
  public static byte[] keyOf(byte[] entry) {
    for (int i = 1; i + 2 < entry.length; i++) {
      if (entry[i] == 0 && entry[i + 1] == END_OF_IMAGES) {
        return Arrays.copyOfRange(entry, i + 2, entry.length);
      }
    }
    return null;
  }

  public static byte[] rowOf(byte[] entry) {
    return entry.length <= MAX_ROW_BYTES ? entry : Arrays.copyOf(entry, MAX_ROW_BYTES);
  }

  public static byte[] qualifierOf(byte[] entry) {
    int inRow = Math.min(entry.length, MAX_ROW_BYTES);
    byte[] qualifier = Arrays.copyOfRange(entry, inRow - 1, entry.length);
    qualifier[0] = QUALIFIER_START;
    return qualifier;
  }

  public static byte[] join(byte[] row, byte[] qualifier) {
    if (qualifier.length <= 1) {
      return row;
    }
    byte[] entry = Arrays.copyOf(row, row.length + qualifier.length - 1);
    System.arraycopy(qualifier, 1, entry, row.length, qualifier.length - 1);
    return entry;
  }
}
