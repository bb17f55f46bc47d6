package hbasefdw.cache;

import hbasefdw.vector.DecimalValues;
import hbasefdw.vector.DoubleValues;
import hbasefdw.vector.IntervalValues;
import hbasefdw.vector.LongValues;
import hbasefdw.vector.Selection;
import hbasefdw.vector.Values;
import java.util.Arrays;

/** Values of a fixed size, as up to three integer fields: a numeric's are its digits and scale. */
final class StoredNumbers implements StoredValues {
  static final class Builder implements StoredValues.Builder {
    private final long[][] fields;
    private int count;

    /** Rows without a value repeat another's, so that they do not widen the packing. */
    private int leadingGaps;

    Builder(Values sample) {
      int fieldCount =
          sample instanceof IntervalValues ? 3 : sample instanceof DecimalValues ? 2 : 1;
      fields = new long[fieldCount][64];
    }

    @Override
    public boolean add(Values source, int row) {
      makeRoom();
      if (source instanceof LongValues) {
        fields[0][count] = ((LongValues) source).values[row];
      } else if (source instanceof DoubleValues) {
        fields[0][count] = Double.doubleToRawLongBits(((DoubleValues) source).values[row]);
      } else if (source instanceof DecimalValues) {
        DecimalValues numerics = (DecimalValues) source;
        if (numerics.scales[row] == DecimalValues.WIDE) {
          return false;
        }
        fields[0][count] = numerics.unscaled[row];
        fields[1][count] = numerics.scales[row];
      } else {
        IntervalValues intervals = (IntervalValues) source;
        fields[0][count] = intervals.micros[row];
        fields[1][count] = intervals.days[row];
        fields[2][count] = intervals.months[row];
      }
      count++;
      return true;
    }

    @Override
    public void skip() {
      makeRoom();
      if (count == leadingGaps) {
        leadingGaps++;
      } else {
        for (long[] field : fields) {
          field[count] = field[count - 1];
        }
      }
      count++;
    }

    @Override
    public long size() {
      return (long) Long.BYTES * fields.length * count;
    }

    @Override
    public StoredValues build() {
      for (long[] field : fields) {
        Arrays.fill(field, 0, leadingGaps, leadingGaps < count ? field[leadingGaps] : 0);
      }
      return new StoredNumbers(
          Arrays.stream(fields)
              .map(field -> new PackedLongs(field, count))
              .toArray(PackedLongs[]::new));
    }

    private void makeRoom() {
      if (count == fields[0].length) {
        Arrays.setAll(fields, field -> Arrays.copyOf(fields[field], 4 * count));
      }
    }
  }

  private final PackedLongs[] fields;

  private StoredNumbers(PackedLongs[] fields) {
    this.fields = fields;
  }

  @Override
  public void read(int first, Selection selection, Values target) {
    if (target instanceof LongValues) {
      fields[0].read(first, selection, ((LongValues) target).values);
    } else if (target instanceof DecimalValues) {
      fields[0].read(first, selection, ((DecimalValues) target).unscaled);
      fields[1].read(first, selection, ((DecimalValues) target).scales);
    } else if (target instanceof DoubleValues) {
      double[] values = ((DoubleValues) target).values;
      PackedLongs bits = fields[0];
      for (int i = 0; i < selection.size; i++) {
        int row = selection.rows[i];
        values[row] = Double.longBitsToDouble(bits.get(first + row));
      }
    } else {
      for (int i = 0; i < selection.size; i++) {
        readOne(first + selection.rows[i], target, selection.rows[i]);
      }
    }
  }

  @Override
  public void readOne(int index, Values target, int row) {
    long value = fields[0].get(index);
    if (target instanceof LongValues) {
      ((LongValues) target).values[row] = value;
    } else if (target instanceof DoubleValues) {
      ((DoubleValues) target).values[row] = Double.longBitsToDouble(value);
    } else if (target instanceof DecimalValues) {
      ((DecimalValues) target).set(row, value, (int) fields[1].get(index));
    } else {
      ((IntervalValues) target)
          .set(row, (int) fields[2].get(index), (int) fields[1].get(index), value);
    }
  }

  @Override
  public long size() {
    return Arrays.stream(fields).mapToLong(PackedLongs::size).sum();
  }
}
