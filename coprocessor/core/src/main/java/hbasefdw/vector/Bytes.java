package hbasefdw.vector;

/** Operations on slices of byte arrays that Java 8 lacks. Integers are big-endian. */
public final class Bytes {
  private Bytes() {}

  public static int readInt(byte[] data, int offset) {
    return (data[offset] << 24)
        | ((data[offset + 1] & 0xff) << 16)
        | ((data[offset + 2] & 0xff) << 8)
        | (data[offset + 3] & 0xff);
  }

  public static long readLong(byte[] data, int offset) {
    return ((long) readInt(data, offset) << 32) | (readInt(data, offset + 4) & 0xffffffffL);
  }

  /** Returns a slice's first eight bytes, padded with zeros, with no branch on its length. */
  public static long readPrefix(byte[] data, int offset, int length) {
    int halfBits = 4 * Math.min(length, Long.BYTES);
    if (data.length - offset >= Long.BYTES) {
      // Java takes a shift by 64 as one by 0, hence two halves.
      return readLong(data, offset) & ~(-1L >>> halfBits >>> halfBits);
    }
    long prefix = 0;
    for (int i = 0; i < length; i++) {
      prefix |= (data[offset + i] & 0xffL) << (56 - 8 * i);
    }
    return prefix;
  }

  /** Reads a two's complement integer of one to eight bytes. */
  public static long readSigned(byte[] data, int offset, int length) {
    return readPrefix(data, offset, length) >> (Long.SIZE - Byte.SIZE * length);
  }

  public static int compare(byte[] left, byte[] right) {
    return compare(left, 0, left.length, right, 0, right.length);
  }

  /** Compares as unsigned bytes, and returns -1, 0 or 1. */
  public static int compare(
      byte[] left, int leftOffset, int leftLength, byte[] right, int rightOffset, int rightLength) {
    int common = Math.min(leftLength, rightLength);
    for (int i = 0; i < common; i++) {
      int difference = (left[leftOffset + i] & 0xff) - (right[rightOffset + i] & 0xff);
      if (difference != 0) {
        return Integer.signum(difference);
      }
    }
    return Integer.signum(leftLength - rightLength);
  }
}
