package hbasefdw.operator;

import hbasefdw.plan.Type.Kind;
import hbasefdw.vector.LongValues;
import hbasefdw.vector.Values;
import java.math.BigInteger;
import java.util.LongSummaryStatistics;
import java.util.function.LongUnaryOperator;

/**
 * Numbers longs by their place in a range of even steps: identifiers step by one, and truncated
 * timestamps by a day or an hour. NULL is 0. No table is needed, however many values there are.
 */
final class RangeField implements KeyField {
  private static final BigInteger LONG_MODULUS = BigInteger.ONE.shiftLeft(Long.SIZE);

  private final LongValues key;
  private final int bits;

  /** The value that would have the number 0. All arithmetic wraps around. */
  private final long origin;

  // A step is its odd factor, shifted by its zeros. Multiplying by the factor's inverse and
  // rotating divides by it, and makes a huge number of whatever is not a multiple.
  private final long oddFactor;
  private final long inverse;
  private final int zeros;

  private LongUnaryOperator renumbering = LongUnaryOperator.identity();

  /** Makes a field that holds only NULL. */
  RangeField(LongValues key) {
    this(key, 0, 0, 1);
  }

  private RangeField(LongValues key, int bits, long origin, long step) {
    this.key = key;
    this.bits = bits;
    this.origin = origin;
    zeros = Long.numberOfTrailingZeros(step);
    oddFactor = step >>> zeros;
    inverse =
        oddFactor == 1 ? 1 : BigInteger.valueOf(oddFactor).modInverse(LONG_MODULUS).longValue();
  }

  @Override
  public int bits() {
    return bits;
  }

  private long numberOf(long value) {
    return Long.rotateRight((value - origin) * inverse, zeros);
  }

  private long valueOf(long number) {
    return origin + Long.rotateLeft(number, zeros) * oddFactor;
  }

  @Override
  public boolean pack(int[] rows, int from, int to, long[] words, int shift) {
    long[] values = key.values;
    boolean[] nulls = key.nulls;
    long factor = 1L << shift;
    long allBits = 0;
    for (int i = from; i < to; i++) {
      int row = rows[i];
      long unlessNull = (nulls[row] ? 1 : 0) - 1L;
      long number = numberOf(values[row]);
      allBits |= (number | (number - 1)) & unlessNull;
      words[i] |= (number & unlessNull) * factor;
    }
    return allBits >>> bits == 0;
  }

  @Override
  public KeyField widened(int[] rows, int from, int to, int[] numbers) {
    Spread spread = new Spread();
    for (int i = from; i < to; i++) {
      if (!key.nulls[rows[i]]) {
        spread.add(key.values[rows[i]]);
      }
    }
    for (int number : numbers) {
      if (number != 0) {
        spread.add(valueOf(number));
      }
    }
    long span = spread.extremes.getMax() - spread.extremes.getMin();
    long step = Math.max(spread.step, 1);
    if (span < 0 || span / step >= Integer.MAX_VALUE) {
      return null;
    }
    // It always gains a bit, so that it is widened but a few times. The spare room goes both ways.
    long count = span / step + 1;
    int widerBits = Math.max(bits + 1, Long.SIZE - Long.numberOfLeadingZeros(count));
    if (widerBits > Long.SIZE - Long.numberOfTrailingZeros(step)) {
      return null; // Its numbers would wrap around onto NULL's.
    }
    long first = ((1L << widerBits) - count + 1) / 2;
    RangeField wider =
        new RangeField(key, widerBits, spread.extremes.getMin() - first * step, step);
    wider.renumbering = number -> number == 0 ? 0 : wider.numberOf(valueOf(number));
    return wider;
  }

  @Override
  public LongUnaryOperator renumbering() {
    return renumbering;
  }

  @Override
  public Values unpack(int[] numbers) {
    LongValues unpacked = (LongValues) Values.of(Kind.INT8, numbers.length);
    for (int i = 0; i < numbers.length; i++) {
      unpacked.nulls[i] = numbers[i] == 0;
      unpacked.values[i] = valueOf(numbers[i]);
    }
    return unpacked;
  }

  @Override
  public int bytesPerGroup() {
    // A varint of 64 bits takes two bytes more than a long.
    return key.bytesPerValue() + 2;
  }

  /** The extremes of some values, and a step between them that holds if their span fits a long. */
  private static final class Spread {
    final LongSummaryStatistics extremes = new LongSummaryStatistics();
    long step;

    void add(long value) {
      long distance = extremes.getCount() == 0 ? 0 : Math.abs(value - extremes.getMin());
      extremes.accept(value);
      // Euclid's algorithm.
      while (distance != 0 && step != 1) {
        long remainder = step % distance;
        step = distance;
        distance = remainder;
      }
    }
  }
}
