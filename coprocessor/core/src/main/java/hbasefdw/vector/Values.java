package hbasefdw.vector;

import com.google.protobuf.UnsafeByteOperations;
import hbasefdw.plan.Type.Kind;
import hbasefdw.plan.Vector;
import java.util.Arrays;

/**
 * Values of one type, in primitive arrays: one for each row of a batch, or for each group. Where a
 * value is NULL or its row is not selected, the arrays hold leftovers.
 *
 * <p>Subclasses repeat the hottest loops, so that each is compiled for its one type.
 */
public abstract class Values {
  /** Stands for the group of a row that has none yet. */
  public static final int NO_GROUP = -1;

  /** An array's header and padding, for counting memory. */
  public static final int ARRAY_OVERHEAD = 24;

  public static final int REFERENCE_BYTES = 4;

  private static final long NULL_HASH = 0x6a09e667f3bcc908L;

  public boolean[] nulls = new boolean[0];

  public static Values of(Kind kind, int capacity) {
    Values values = empty(kind);
    values.resize(capacity);
    return values;
  }

  private static Values empty(Kind kind) {
    switch (kind) {
      case FLOAT4:
      case FLOAT8:
        return new DoubleValues();
      case NUMERIC:
        return new DecimalValues();
      case INTERVAL:
        return new IntervalValues();
      case TEXT:
      case CHAR:
      case BYTEA:
      case UUID:
        return new BytesValues(kind == Kind.CHAR);
      default:
        return new LongValues();
    }
  }

  public final void resize(int capacity) {
    nulls = Arrays.copyOf(nulls, capacity);
    resizeArrays(capacity);
  }

  /** Copies a value, which stays valid only as long as its source does. */
  public final void copy(int index, Values source, int sourceIndex) {
    nulls[index] = source.nulls[sourceIndex];
    if (!nulls[index]) {
      copyValue(index, source, sourceIndex);
    }
  }

  public final void copyEach(Selection selection, Values source) {
    for (int i = 0; i < selection.size; i++) {
      copy(selection.rows[i], source, selection.rows[i]);
    }
  }

  /**
   * Copies a value so that it outlives the batch; returns the change in memory beyond the arrays.
   */
  public final int keep(int index, Values source, int sourceIndex) {
    nulls[index] = source.nulls[sourceIndex];
    return nulls[index] ? 0 : keepValue(index, source, sourceIndex);
  }

  public final void setNullExcept(Selection present) {
    Arrays.fill(nulls, true);
    for (int i = 0; i < present.size; i++) {
      nulls[present.rows[i]] = false;
    }
  }

  /** Whether both are NULL, or have the same bytes: 1.0 differs from 1.00, and 0 from -0. */
  public final boolean sameImage(int index, Values other, int otherIndex) {
    return nulls[index] == other.nulls[otherIndex]
        && (nulls[index] || sameValueImage(index, other, otherIndex));
  }

  /** Returns the first {@code count} values, in wire form. */
  public final Vector toMessage(int count) {
    Vector.Builder message = Vector.newBuilder();
    byte[] flags = new byte[count];
    boolean anyNull = false;
    for (int i = 0; i < count; i++) {
      flags[i] = (byte) (nulls[i] ? 1 : 0);
      anyNull |= nulls[i];
    }
    if (anyNull) {
      message.setNulls(UnsafeByteOperations.unsafeWrap(flags));
    }
    writeValues(message, count);
    return message.build();
  }

  /** Orders two values that are not NULL as PostgreSQL does, and returns -1, 0 or 1. */
  public abstract int compare(int index, Values other, int otherIndex);

  /** Stores {@link #compare} of each selected row in {@code signs}. */
  public abstract void compareEach(Selection selection, Values other, long[] signs);

  /** Mixes the image of each of {@code rows[from..to)} into that row's hash. */
  public void hashEach(int[] rows, int from, int to, long[] hashes) {
    for (int i = from; i < to; i++) {
      hashRow(rows[i], hashes);
    }
  }

  /** Sets to NO_GROUP the group of each of {@code rows[from..to)} whose key is another image. */
  public void verifyEach(int[] rows, int from, int to, Values keys, int[] groups) {
    for (int i = from; i < to; i++) {
      verifyRow(rows[i], keys, groups);
    }
  }

  /** Returns the memory that the arrays take for each value. */
  public abstract int bytesPerValue();

  final void hashRow(int row, long[] hashes) {
    hashes[row] = nulls[row] ? mix(hashes[row], NULL_HASH) : hash(hashes[row], row);
  }

  final void verifyRow(int row, Values keys, int[] groups) {
    if (groups[row] != NO_GROUP && !sameImage(row, keys, groups[row])) {
      groups[row] = NO_GROUP;
    }
  }

  abstract long hash(long seed, int index);

  abstract void resizeArrays(int capacity);

  abstract void copyValue(int index, Values source, int sourceIndex);

  int keepValue(int index, Values source, int sourceIndex) {
    copyValue(index, source, sourceIndex);
    return 0;
  }

  abstract boolean sameValueImage(int index, Values other, int otherIndex);

  abstract void writeValues(Vector.Builder message, int count);

  static long mix(long hash, long word) {
    long mixed = (hash ^ word) * 0x9e3779b97f4a7c15L;
    return mixed ^ (mixed >>> 32);
  }

  /** Long.compare, in a form that compiles without branches. */
  static int sign(long left, long right) {
    return (left > right ? 1 : 0) - (left < right ? 1 : 0);
  }
}
