package hbasefdw.vector;

/** UTF-8 as PostgreSQL's text holds it. */
public final class Utf8 {
  private static final long LOW_BITS = 0x0101010101010101L;
  private static final long HIGH_BITS = 0x8080808080808080L;

  private Utf8() {}

  public static boolean isContinuation(byte value) {
    return (value & 0xc0) == 0x80;
  }

  /** Whether a value is well-formed and has no zero byte. */
  public static boolean isValid(BytesValues text, int row) {
    byte[] data = text.arrays[row];
    int length = text.lengths[row];
    int position = text.offsets[row];
    int end = position + length;
    if (isPlainAscii(text.prefixes[row], length)) {
      position += Long.BYTES;
      while (position < end
          && isPlainAscii(Bytes.readPrefix(data, position, end - position), end - position)) {
        position += Long.BYTES;
      }
    }
    while (position < end) {
      int size = validCharacterSize(data, position, end);
      if (size == 0) {
        return false;
      }
      position += size;
    }
    return true;
  }

  /** Whether the first {@code length} bytes of a word, at most all eight, are from 1 to 127. */
  private static boolean isPlainAscii(long word, int length) {
    int halfBits = 4 * Math.min(length, Long.BYTES);
    long padded = word | (LOW_BITS >>> halfBits >>> halfBits);
    return ((padded | (padded - LOW_BITS)) & HIGH_BITS) == 0;
  }

  /** Returns 0 for a zero byte, a broken or overlong sequence, a surrogate or no code point. */
  private static int validCharacterSize(byte[] data, int position, int end) {
    int lead = data[position] & 0xff;
    if (lead < 0x80) {
      return lead == 0 ? 0 : 1;
    }
    int size = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    if (lead < 0xc2 || lead > 0xf4 || size > end - position) {
      return 0;
    }
    int codePoint = lead & (0x7f >> size);
    for (int i = 1; i < size; i++) {
      if (!isContinuation(data[position + i])) {
        return 0;
      }
      codePoint = (codePoint << 6) | (data[position + i] & 0x3f);
    }
    boolean overlong = codePoint < (size == 2 ? 0x80 : size == 3 ? 0x800 : 0x10000);
    boolean surrogate =
        codePoint >= Character.MIN_SURROGATE && codePoint <= Character.MAX_SURROGATE;
    return overlong || surrogate || codePoint > Character.MAX_CODE_POINT ? 0 : size;
  }

  public static int countCharacters(byte[] data, int offset, int length) {
    int characters = 0;
    for (int i = 0; i < length; i++) {
      characters += isContinuation(data[offset + i]) ? 0 : 1;
    }
    return characters;
  }
}
