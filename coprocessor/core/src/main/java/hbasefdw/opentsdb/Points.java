package hbasefdw.opentsdb;

import hbasefdw.plan.Series.Duplicates;
import hbasefdw.vector.Bytes;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * The points of one row, in order of time and with one for each instant. It views the row's cells,
 * which are laid out as in SeriesRow. Reusable; not thread-safe.
 */
public final class Points {
  /** A row with more is left to the wrapper, since the budget is not charged for these arrays. */
  private static final int MAX_POINTS = 1 << 19;

  static final int HOUR_MILLIS = 3_600_000;
  private static final int APPENDS = 0x05;
  private static final int HISTOGRAM = 0x06;

  // The low bits of a qualifier, and of a mark.
  private static final int FLAG_BITS = 4;
  private static final int FLAGS = 0xf;
  private static final int IS_FLOAT = 0x8;
  private static final int LENGTH = 0x7;
  private static final int SHORT_FLOAT = IS_FLOAT | (Float.BYTES - 1);

  /**
   * A bit for each of the flags that are valid: integers of 1, 2, 4 or 8 bytes, floats of 4 or 8.
   */
  private static final int VALID_FLAGS = 0b1000_1000_1000_1011;

  private static final int FIRST_CAPACITY = 512;

  private final Duplicates duplicates;
  private byte[] data;
  private int count;
  private int cells;
  private int histograms;

  /** Each point's offset in milliseconds, and below that its flags. */
  private int[] marks = new int[FIRST_CAPACITY];

  // Where in the data each point's value is, and its cell's timestamp.
  private int[] values = new int[FIRST_CAPACITY];
  private int[] stamps = new int[FIRST_CAPACITY];

  private int stampOfAppends;

  /** Whether all points came from addUniform. */
  private boolean isUniform;

  public Points(Duplicates duplicates) {
    this.duplicates = duplicates;
  }

  /** Returns false if only the wrapper can say what the row holds. */
  public boolean read(byte[] row, int start, int length) {
    data = row;
    count = 0;
    cells = 0;
    histograms = 0;
    stampOfAppends = -1;
    isUniform = false;
    for (int at = start; at < start + length; cells++) {
      int qualifier = at + Integer.BYTES;
      int qualifierEnd = qualifier + Bytes.readInt(row, at);
      int value = qualifierEnd + Integer.BYTES;
      int valueEnd = value + Bytes.readInt(row, qualifierEnd);
      if (!addCell(qualifier, qualifierEnd, value, valueEnd)) {
        return false;
      }
      at = valueEnd + Long.BYTES;
    }
    return (isUniform || areInOrder() || merge())
        && (count == 0 || offset(count - 1) < HOUR_MILLIS);
  }

  public int count() {
    return count;
  }

  public int histograms() {
    return histograms;
  }

  /** Returns the milliseconds since the row's hour. */
  public int offset(int point) {
    return marks[point] >>> FLAG_BITS;
  }

  /** Returns how many of the points come before an offset. */
  public int countBefore(int offset) {
    int point = 0;
    while (point < count && offset(point) < offset) {
      point++;
    }
    return point;
  }

  boolean isInteger(int point) {
    return (marks[point] & IS_FLOAT) == 0;
  }

  long integer(int point) {
    return Bytes.readSigned(data, values[point], length(marks[point]));
  }

  void copyValues(double[] target) {
    if (isUniform && (marks[0] & FLAGS) == SHORT_FLOAT) {
      // A buffer reads a float in one step, where Bytes takes four.
      ByteBuffer buffer = ByteBuffer.wrap(data);
      int first = values[0];
      for (int point = 0; point < count; point++) {
        target[point] = buffer.getFloat(first + Float.BYTES * point);
      }
      return;
    }
    for (int point = 0; point < count; point++) {
      target[point] = value(point);
    }
  }

  double value(int point) {
    if (isInteger(point)) {
      return (double) integer(point);
    }
    return length(marks[point]) == Float.BYTES
        ? Float.intBitsToFloat(Bytes.readInt(data, values[point]))
        : Double.longBitsToDouble(Bytes.readLong(data, values[point]));
  }

  /** Returns a row that has the same points in one cell, or null if that would not do better. */
  public ByteBuffer compacted() {
    if (cells < 2 || count < 2 || histograms > 0) {
      return null;
    }
    ByteBuffer row = ByteBuffer.allocate((count + 2) * (Integer.BYTES + Long.BYTES));
    row.putInt(0);
    for (int point = 0; point < count; point++) {
      int flags = marks[point] & FLAGS;
      if (offset(point) % 1000 == 0) {
        row.putShort((short) (((offset(point) / 1000) << FLAG_BITS) | flags));
      } else {
        row.putInt(0xf0000000 | (offset(point) << 6) | flags);
      }
    }
    int qualifierEnd = row.position();
    row.putInt(0, qualifierEnd - Integer.BYTES).putInt(0);
    for (int point = 0; point < count; point++) {
      row.put(data, values[point], length(marks[point]));
    }
    row.put((byte) 0);
    return row.putInt(qualifierEnd, row.position() - qualifierEnd - Integer.BYTES).putLong(0);
  }

  private static int length(int mark) {
    return (mark & LENGTH) + 1;
  }

  private boolean addCell(int qualifier, int qualifierEnd, int value, int valueEnd) {
    int length = qualifierEnd - qualifier;
    if (length % 2 == 0) {
      return length == 2
          ? addSingle(qualifier, value, valueEnd)
          : addUniform(qualifier, length / 2, value, valueEnd)
              || addCompacted(qualifier, qualifierEnd, value, valueEnd);
    }
    histograms += data[qualifier] == HISTOGRAM ? 1 : 0;
    return data[qualifier] != APPENDS || (length == 3 && addAppends(value, valueEnd));
  }

  /** Old versions wrote a float in eight bytes, and flags that gave the wrong length. */
  private boolean addSingle(int qualifier, int value, int end) {
    if (widthAt(qualifier) != 2) {
      return false;
    }
    int mark = markAt(qualifier);
    if ((mark & FLAGS) == SHORT_FLOAT && end - value == Long.BYTES) {
      return Bytes.readInt(data, value) == 0 && add(mark, value + Float.BYTES, end);
    }
    int length = end - value;
    return length >= 1 && length <= Long.BYTES && add((mark & ~LENGTH) | (length - 1), value, end);
  }

  /**
   * The usual compacted cell: rising times in seconds, and values of one type and length. Returns
   * false, having added nothing, for any other, after other points, or if the arrays must grow.
   */
  private boolean addUniform(int qualifier, int added, int firstValue, int end) {
    if (count > 0 || added < 2 || added > marks.length) {
      return false;
    }
    int flags = data[qualifier + 1] & FLAGS;
    int length = length(flags);
    if (!isValid(flags) || end - firstValue != added * length + 1) {
      return false;
    }
    int oddities = 0;
    int last = -1;
    for (int point = 0; point < added; point++) {
      int bits = twoBytesAt(qualifier + 2 * point);
      oddities |= ((bits & FLAGS) ^ flags) | ((bits - last - 1) >> (Integer.SIZE - 1));
      last = bits;
      marks[point] = markOfSeconds(bits);
      values[point] = firstValue + point * length;
    }
    // Since they rise, a time in milliseconds would show in the last.
    if (oddities != 0 || widthAt(qualifier + 2 * (added - 1)) != 2) {
      return false;
    }
    Arrays.fill(stamps, 0, added, end);
    count = added;
    isUniform = true;
    return true;
  }

  private boolean addCompacted(int qualifier, int qualifierEnd, int firstValue, int end) {
    int first = count;
    int value = firstValue;
    for (int at = qualifier; at < qualifierEnd; ) {
      int next = at + widthAt(at);
      if (next > qualifierEnd || !add(markAt(at), value, end)) {
        return false;
      }
      value += length(marks[count - 1]);
      at = next;
    }
    // Two or more points are followed by a byte that says whether their units are mixed.
    return count > first && end - value == (count - first > 1 ? 1 : 0);
  }

  private boolean addAppends(int start, int end) {
    if (stampOfAppends >= 0) {
      return false;
    }
    stampOfAppends = end;
    int at = start;
    while (at < end) {
      int value = at + widthAt(at);
      if (value > end || !add(markAt(at), value, end)) {
        return false;
      }
      at = value + length(marks[count - 1]);
    }
    return at == end;
  }

  private int widthAt(int qualifier) {
    return (data[qualifier] & 0xf0) == 0xf0 ? 4 : 2;
  }

  private int markAt(int qualifier) {
    if (widthAt(qualifier) == 4) {
      int bits = Bytes.readInt(data, qualifier);
      return (((bits & 0x0fffffc0) >>> 6) << FLAG_BITS) | (bits & FLAGS);
    }
    return markOfSeconds(twoBytesAt(qualifier));
  }

  private int twoBytesAt(int at) {
    return ((data[at] & 0xff) << Byte.SIZE) | (data[at + 1] & 0xff);
  }

  private static int markOfSeconds(int bits) {
    return ((bits & ~FLAGS) * 1000) | (bits & FLAGS);
  }

  private static boolean isValid(int mark) {
    return ((VALID_FLAGS >>> (mark & FLAGS)) & 1) != 0;
  }

  private boolean add(int mark, int value, int stamp) {
    if (count == marks.length) {
      if (count == MAX_POINTS) {
        return false;
      }
      marks = Arrays.copyOf(marks, 2 * count);
      values = Arrays.copyOf(values, 2 * count);
      stamps = Arrays.copyOf(stamps, 2 * count);
    }
    isUniform = false;
    marks[count] = mark;
    values[count] = value;
    stamps[count++] = stamp;
    return isValid(mark);
  }

  private boolean areInOrder() {
    for (int point = 1; point < count; point++) {
      if (offset(point) <= offset(point - 1)) {
        return false;
      }
    }
    return true;
  }

  private boolean merge() {
    long[] order = new long[count];
    Arrays.setAll(order, point -> ((long) offset(point) << Integer.SIZE) | point);
    Arrays.sort(order);
    int[] kept = new int[count];
    int size = 0;
    for (int i = 0; i < count; i++) {
      int point = (int) order[i];
      if (i + 1 < count && isAppendedOver(point, (int) order[i + 1])) {
        continue;
      }
      if (size == 0 || offset(kept[size - 1]) != offset(point)) {
        kept[size++] = point;
      } else if (!mayChooseByAge(kept[size - 1], point)) {
        return false;
      } else if (timestamp(point) > timestamp(kept[size - 1])) {
        kept[size - 1] = point;
      }
    }
    count = size;
    keep(marks, kept);
    keep(values, kept);
    return true;
  }

  private boolean isAppendedOver(int point, int later) {
    return stamps[point] == stampOfAppends
        && stamps[later] == stampOfAppends
        && offset(point) == offset(later);
  }

  private boolean mayChooseByAge(int left, int right) {
    return duplicates == Duplicates.NEWEST
        || ((marks[left] & FLAGS) == (marks[right] & FLAGS) && integer(left) == integer(right));
  }

  private long timestamp(int point) {
    return Bytes.readLong(data, stamps[point]);
  }

  private void keep(int[] field, int[] kept) {
    int[] chosen = new int[count];
    Arrays.setAll(chosen, point -> field[kept[point]]);
    System.arraycopy(chosen, 0, field, 0, count);
  }
}
