package hbasefdw.codec;

/** Reads ASCII text from left to right. Reused for every value of a column. */
final class TextCursor {
  private byte[] data;
  private int position;
  private int end;

  void reset(byte[] text, int offset, int length) {
    data = text;
    position = offset;
    end = offset + length;
  }

  boolean atEnd() {
    return position == end;
  }

  boolean atDigit() {
    return position < end && data[position] >= '0' && data[position] <= '9';
  }

  /** Takes the digit that {@link #atDigit} found. */
  int takeDigit() {
    return data[position++] - '0';
  }

  boolean skip(char expected) {
    if (position < end && data[position] == expected) {
      position++;
      return true;
    }
    return false;
  }

  /** Takes a sign, if there is one, and returns whether it was a minus. */
  boolean takeSign() {
    return !skip('+') && skip('-');
  }

  /** Takes exactly so many digits; returns -1 if they are not there or exceed {@code max}. */
  int takeNumber(int digits, int max) {
    int value = 0;
    for (int i = 0; i < digits; i++) {
      if (!atDigit()) {
        return -1;
      }
      value = 10 * value + takeDigit();
    }
    return value <= max ? value : -1;
  }

  /** Takes a hexadecimal digit, or returns -1. */
  int takeHexDigit(boolean allowsUpperCase) {
    if (atDigit()) {
      return takeDigit();
    }
    int letter = atEnd() ? -1 : data[position++] | (allowsUpperCase ? 0x20 : 0);
    return letter >= 'a' && letter <= 'f' ? letter - 'a' + 10 : -1;
  }

  /** Whether the rest is this word of lower-case letters, in any case. */
  boolean restIs(String word) {
    if (end - position != word.length()) {
      return false;
    }
    for (int i = 0; i < word.length(); i++) {
      if ((data[position + i] | 0x20) != word.charAt(i)) {
        return false;
      }
    }
    return true;
  }
}
