package hbasefdw.opentsdb;

import hbasefdw.plan.CellAddress;
import hbasefdw.vector.Batch;
import hbasefdw.vector.RawColumn;
import hbasefdw.vector.Runs;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/** Lays out the points of a filter's rows as the raw rows of a batch, with the mapping's cells. */
public final class PointBatch {
  private final SeriesFilter series;
  private final Batch batch;
  private final CellAddress.Part[] parts;
  private final boolean[] isInKey;
  private final ByteBuffer[] numbers;

  // Of each point.
  private final int[] rows;
  private final int[] offsets;

  private final Runs runs;
  private double[] values = new double[0];
  private int size;

  public PointBatch(List<CellAddress> cells, SeriesFilter series, Batch batch, Runs runs) {
    this.series = series;
    this.batch = batch;
    parts = cells.stream().map(CellAddress::getPart).toArray(CellAddress.Part[]::new);
    isInKey = new boolean[parts.length];
    numbers = new ByteBuffer[parts.length];
    this.runs = runs;
    rows = new int[batch.capacity];
    offsets = new int[batch.capacity];
    batch.keys.pointAt(null, new int[batch.capacity], new int[batch.capacity]);
    for (int slot = 0; slot < parts.length; slot++) {
      isInKey[slot] = SeriesKeys.isInKey(parts[slot]);
      boolean isNumber = isNumber(parts[slot]);
      numbers[slot] = ByteBuffer.allocate(isNumber ? Long.BYTES * batch.capacity : 0);
      RawColumn cell = batch.cells[slot];
      cell.pointAt(numbers[slot].array(), new int[batch.capacity], new int[batch.capacity]);
      Arrays.setAll(cell.offsets, point -> isNumber ? Long.BYTES * point : 0);
      Arrays.fill(cell.lengths, isNumber ? Long.BYTES : RawColumn.MISSING);
    }
  }

  public int size() {
    return size;
  }

  public boolean isFull() {
    return size == batch.capacity;
  }

  public void clear() {
    size = 0;
    batch.runs = null;
  }

  /** Whether each of its points stands for all of its row's. */
  public boolean hasRuns() {
    return batch.runs != null;
  }

  /** Returns how many points the first so many stand for. */
  public long pointsIn(int count) {
    return hasRuns() ? Arrays.stream(runs.counts, 0, count).asLongStream().sum() : count;
  }

  /**
   * Adds a row's first point with the totals of all, to a batch that has no single points. Returns
   * false if their values do not allow that.
   */
  public boolean addRun(int row, Points points) {
    if (values.length < points.count()) {
      values = new double[2 * points.count()];
    }
    points.copyValues(values);
    if (!runs.summarize(size, values, points.count())) {
      return false;
    }
    batch.runs = runs;
    add(row, points, 0, 1);
    return true;
  }

  /** Returns which of the filter's rows a point is of. */
  public int rowOf(int point) {
    return rows[point];
  }

  public int offsetOf(int point) {
    return offsets[point];
  }

  /** Adds as many of a row's points as there is room for, and returns the index after them. */
  public int add(int row, Points points, int from) {
    return add(row, points, from, Math.min(points.count() - from, batch.capacity - size));
  }

  private int add(int row, Points points, int from, int count) {
    Arrays.fill(rows, size, size + count, row);
    for (int i = 0; i < count; i++) {
      offsets[size + i] = points.offset(from + i);
    }
    repeat(series.batch.keys, row, batch.keys, count);
    for (int slot = 0; slot < parts.length; slot++) {
      if (isInKey[slot]) {
        repeat(series.batch.cells[slot], row, batch.cells[slot], count);
      } else if (parts[slot] == CellAddress.Part.POINT_TIME) {
        addTimes(numbers[slot], series.hour(row), count);
      } else if (parts[slot] == CellAddress.Part.POINT_VALUE) {
        addValues(numbers[slot], points, from, count);
      } else if (parts[slot] == CellAddress.Part.POINT_INTEGER) {
        addIntegers(slot, points, from, count);
      }
    }
    size += count;
    return from + count;
  }

  private static boolean isNumber(CellAddress.Part part) {
    return part == CellAddress.Part.POINT_TIME
        || part == CellAddress.Part.POINT_VALUE
        || part == CellAddress.Part.POINT_INTEGER;
  }

  private void repeat(RawColumn source, int row, RawColumn target, int count) {
    target.data = source.data;
    Arrays.fill(target.offsets, size, size + count, source.offsets[row]);
    Arrays.fill(target.lengths, size, size + count, source.lengths[row]);
  }

  private void addTimes(ByteBuffer target, long hour, int count) {
    for (int point = size; point < size + count; point++) {
      target.putLong(Long.BYTES * point, hour + offsets[point]);
    }
  }

  private void addValues(ByteBuffer target, Points points, int from, int count) {
    for (int i = 0; i < count; i++) {
      target.putDouble(Long.BYTES * (size + i), points.value(from + i));
    }
  }

  private void addIntegers(int slot, Points points, int from, int count) {
    int[] lengths = batch.cells[slot].lengths;
    for (int i = 0; i < count; i++) {
      numbers[slot].putLong(Long.BYTES * (size + i), points.integer(from + i));
      lengths[size + i] = points.isInteger(from + i) ? Long.BYTES : RawColumn.MISSING;
    }
  }
}
