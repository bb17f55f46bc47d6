package hbasefdw.page;

import hbasefdw.vector.Bytes;
import java.util.Arrays;

/** Arithmetic on row keys and their pieces. Where null is allowed, it is the greatest key. */
final class Keys {
  private Keys() {}

  static boolean isLess(byte[] left, byte[] right) {
    return left != null && (right == null || Bytes.compare(left, right) < 0);
  }

  static byte[] least(byte[] left, byte[] right) {
    return isLess(left, right) ? left : right;
  }

  static byte[] greatest(byte[] left, byte[] right) {
    return isLess(left, right) ? right : left;
  }

  static boolean startsWith(byte[] key, byte[] prefix) {
    return key != null
        && key.length >= prefix.length
        && Bytes.compare(key, 0, prefix.length, prefix, 0, prefix.length) == 0;
  }

  static byte[] join(byte[] first, byte... second) {
    byte[] joined = Arrays.copyOf(first, first.length + second.length);
    System.arraycopy(second, 0, joined, first.length, second.length);
    return joined;
  }

  static byte[] successor(byte[] key) {
    return Arrays.copyOf(key, key.length + 1);
  }

  /** Returns the least key above all that start with the prefix, which may be null. */
  static byte[] afterAllWith(byte[] prefix) {
    for (int length = prefix.length; length > 0; length--) {
      if (prefix[length - 1] != (byte) 0xff) {
        byte[] after = Arrays.copyOf(prefix, length);
        after[length - 1]++;
        return after;
      }
    }
    return null;
  }
}
