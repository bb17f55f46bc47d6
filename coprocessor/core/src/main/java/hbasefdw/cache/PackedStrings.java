package hbasefdw.cache;

import hbasefdw.vector.Bytes;
import hbasefdw.vector.BytesValues;
import hbasefdw.vector.Values;
import java.util.Arrays;

/** Immutable byte strings, laid end to end. */
public final class PackedStrings {
  /** Collects them. */
  public static final class Builder {
    private byte[] data = new byte[256];
    private int[] starts = new int[64];
    private int count;
    private boolean lengthsDiffer;

    public void add(byte[] source, int offset, int length) {
      int start = starts[count];
      if (length > data.length - start) {
        data = Arrays.copyOf(data, Math.max(Math.addExact(start, length), 2 * data.length));
      }
      if (count + 1 == starts.length) {
        starts = Arrays.copyOf(starts, 2 * starts.length);
      }
      System.arraycopy(source, offset, data, start, length);
      starts[++count] = start + length;
      lengthsDiffer |= length != starts[1];
    }

    public int count() {
      return count;
    }

    public long size() {
      return starts[count] + (long) Integer.BYTES * count;
    }

    public PackedStrings build() {
      return new PackedStrings(this);
    }
  }

  final byte[] data;
  private final int count;

  /** Null if every string has the length {@code width}. */
  private final int[] starts;

  private final int width;

  private PackedStrings(Builder builder) {
    count = builder.count;
    data = Arrays.copyOf(builder.data, builder.starts[count]);
    starts = builder.lengthsDiffer ? Arrays.copyOf(builder.starts, count + 1) : null;
    width = builder.starts[1];
  }

  public int count() {
    return count;
  }

  public byte[] get(int index) {
    return Arrays.copyOfRange(data, start(index), start(index + 1));
  }

  /**
   * Among ascending strings, returns the first index from {@code from} on whose string is not less
   * than the key, or else {@code to}. Null is the greatest key.
   */
  public int ceiling(byte[] key, int from, int to) {
    int low = key == null ? to : from;
    int high = to;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (compare(middle, key) < 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  public int compare(int index, byte[] key) {
    return Bytes.compare(data, start(index), length(index), key, 0, key.length);
  }

  void lend(int index, BytesValues target, int row) {
    target.set(row, data, start(index), length(index));
  }

  int start(int index) {
    return starts == null ? index * width : starts[index];
  }

  int length(int index) {
    return start(index + 1) - start(index);
  }

  boolean isSameAs(PackedStrings other) {
    return count == other.count
        && Arrays.equals(data, other.data)
        && Arrays.equals(starts, other.starts);
  }

  long size() {
    return 3L * Values.ARRAY_OVERHEAD
        + data.length
        + (starts == null ? 0 : (long) Integer.BYTES * count);
  }
}
