package hbasefdw.vector;

import hbasefdw.plan.Vector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.IntBuffer;
import java.util.Arrays;

/** Numerics: an unscaled long and a display scale, or a BigDecimal where a long is too narrow. */
public final class DecimalValues extends Values {
  /** The scale of a value that is held as a BigDecimal. */
  public static final int WIDE = -1;

  /** Stands for the common scale of values that have none, or of which one is wide. */
  public static final int MIXED = WIDE;

  private static final int BIG_DECIMAL_OVERHEAD = 80 + ARRAY_OVERHEAD;

  public long[] unscaled = new long[0];
  public int[] scales = new int[0];
  private BigDecimal[] wide = new BigDecimal[0];

  DecimalValues() {}

  /** Returns the memory that a BigDecimal, or null, holds. */
  public static int sizeOf(BigDecimal value) {
    return value == null ? 0 : BIG_DECIMAL_OVERHEAD + value.unscaledValue().bitLength() / Byte.SIZE;
  }

  public BigDecimal get(int index) {
    return scales[index] == WIDE ? wide[index] : BigDecimal.valueOf(unscaled[index], scales[index]);
  }

  /** Returns a value's digits at a scale no less than its own, or Decimals.OVERFLOW. */
  public long unscaledAt(int index, int scale) {
    return scales[index] == WIDE
        ? Decimals.OVERFLOW
        : Decimals.scaleUp(unscaled[index], scale - scales[index]);
  }

  /** Returns the scale that the selected values have, NULLs aside, or MIXED. */
  public int commonScale(Selection selection) {
    int[] rows = selection.rows;
    int size = selection.size;
    int first = 0;
    while (first < size && nulls[rows[first]]) {
      first++;
    }
    int scale = first < size ? scales[rows[first]] : 0;
    if (selection.isDense() && allHaveScale(scale, selection.end())) {
      return scale;
    }
    int differences = 0;
    for (int i = first; i < size; i++) {
      differences |= (scales[rows[i]] ^ scale) & ((nulls[rows[i]] ? 1 : 0) - 1);
    }
    return differences == 0 ? scale : MIXED;
  }

  /** Leftovers count too, but those of one column or expression seldom differ. */
  private boolean allHaveScale(int scale, int end) {
    // Buffers compare in vector registers, and each scale is here compared with the next.
    return end == 0
        || (scales[0] == scale
            && IntBuffer.wrap(scales, 0, end - 1).equals(IntBuffer.wrap(scales, 1, end - 1)));
  }

  /** Gives the selected values one scale, and perhaps the others too. */
  public void setScales(Selection selection, int scale) {
    Arrays.fill(scales, 0, selection.end(), scale);
  }

  public int signum(int index) {
    return scales[index] == WIDE ? wide[index].signum() : Long.signum(unscaled[index]);
  }

  public void set(int index, long unscaledValue, int scale) {
    unscaled[index] = unscaledValue;
    scales[index] = scale;
  }

  /** Stores a value of any width, whose scale is not negative. */
  public void set(int index, BigDecimal value) {
    BigInteger digits = value.unscaledValue();
    if (digits.bitLength() < Long.SIZE) {
      set(index, digits.longValue(), value.scale());
    } else {
      scales[index] = WIDE;
      wide[index] = value;
    }
  }

  /** Stores a value unless it has too many digits. A negative scale becomes 0. */
  public boolean trySet(int index, BigDecimal value) {
    if (!Decimals.isSupported(value)) {
      return false;
    }
    set(index, value.scale() < 0 ? value.setScale(0) : value);
    return true;
  }

  @Override
  public int compare(int index, Values other, int otherIndex) {
    DecimalValues right = (DecimalValues) other;
    int leftScale = scales[index];
    int rightScale = right.scales[otherIndex];
    if (leftScale != WIDE && rightScale != WIDE) {
      int scale = Math.max(leftScale, rightScale);
      long leftDigits = Decimals.scaleUp(unscaled[index], scale - leftScale);
      long rightDigits = Decimals.scaleUp(right.unscaled[otherIndex], scale - rightScale);
      if (leftDigits != Decimals.OVERFLOW && rightDigits != Decimals.OVERFLOW) {
        return sign(leftDigits, rightDigits);
      }
    }
    return get(index).compareTo(right.get(otherIndex));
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
    int scale = scales[index];
    return mix(mix(seed, scale), scale == WIDE ? wide[index].hashCode() : unscaled[index]);
  }

  @Override
  public int bytesPerValue() {
    return 1 + Long.BYTES + Integer.BYTES + REFERENCE_BYTES;
  }

  @Override
  void resizeArrays(int capacity) {
    unscaled = Arrays.copyOf(unscaled, capacity);
    scales = Arrays.copyOf(scales, capacity);
    wide = Arrays.copyOf(wide, capacity);
  }

  @Override
  void copyValue(int index, Values source, int sourceIndex) {
    DecimalValues from = (DecimalValues) source;
    set(index, from.unscaled[sourceIndex], from.scales[sourceIndex]);
    wide[index] = scales[index] == WIDE ? from.wide[sourceIndex] : null;
  }

  @Override
  int keepValue(int index, Values source, int sourceIndex) {
    int before = sizeOf(wide[index]);
    copyValue(index, source, sourceIndex);
    return sizeOf(wide[index]) - before;
  }

  @Override
  boolean sameValueImage(int index, Values other, int otherIndex) {
    DecimalValues right = (DecimalValues) other;
    if (scales[index] != right.scales[otherIndex]) {
      return false;
    }
    return scales[index] == WIDE
        ? wide[index].scale() == right.wide[otherIndex].scale()
            && compare(index, other, otherIndex) == 0
        : unscaled[index] == right.unscaled[otherIndex];
  }

  @Override
  void clear(int index) {
    set(index, 0, 0);
  }

  @Override
  void writeValues(Fields vector, int count) {
    int allScales = 0;
    for (int i = 0; i < count; i++) {
      allScales |= scales[i];
    }
    int[] displayScales = allScales < 0 ? writeWide(vector, count) : scales;
    vector
        .addPacked(Vector.INTEGERS_FIELD_NUMBER, unscaled, count, true)
        .addPacked(Vector.SCALES_FIELD_NUMBER, displayScales, count, false);
  }

  /** Writes the digits of the wide values, and returns the display scales of all. */
  private int[] writeWide(Fields vector, int count) {
    int[] displayScales = Arrays.copyOf(scales, count);
    StringsWriter digits = new StringsWriter();
    for (int i = 0; i < count; i++) {
      if (scales[i] == WIDE) {
        unscaled[i] = 0;
        displayScales[i] = wide[i].scale();
        digits.add(wide[i].unscaledValue().toByteArray());
      } else {
        digits.addEmpty();
      }
    }
    vector.add(Vector.STRINGS_FIELD_NUMBER, digits.toMessage().toByteString());
    return displayScales;
  }
}
