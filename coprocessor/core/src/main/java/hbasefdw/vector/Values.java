package hbasefdw.vector;

import com.google.protobuf.ByteString;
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

  /** All false. Comparing whole arrays is far quicker than any loop. */
  private boolean[] noNulls = nulls;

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

  /** Returns false only if no value is NULL, counting the leftovers. */
  public final boolean mayHaveNulls() {
    if (noNulls.length != nulls.length) {
      noNulls = new boolean[nulls.length];
    }
    return !Arrays.equals(nulls, noNulls);
  }

  /** Makes NULL each value that is NULL in another vector of the same length. */
  public final void addNulls(Values other) {
    if (other.mayHaveNulls()) {
      boolean[] own = nulls;
      boolean[] others = other.nulls;
      for (int i = 0; i < own.length; i++) {
        own[i] |= others[i];
      }
    }
  }

  /** Returns the values at some indexes. It may depend on this vector, and is only to be read. */
  public Values gather(Kind kind, int[] indexes) {
    Values gathered = of(kind, indexes.length);
    for (int i = 0; i < indexes.length; i++) {
      gathered.copy(i, this, indexes[i]);
    }
    return gathered;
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

  /** Returns the first {@code count} values, as a serialized Vector. */
  public final ByteString serialize(int count) {
    Fields vector = new Fields();
    byte[] flags = null;
    for (int i = 0; i < count; i++) {
      if (nulls[i]) {
        flags = flags == null ? new byte[count] : flags;
        flags[i] = 1;
        clear(i);
      }
    }
    if (flags != null) {
      vector.add(Vector.NULLS_FIELD_NUMBER, flags, count);
    }
    writeValues(vector, count);
    return vector.toByteString();
  }

  /** Orders two values that are not NULL as PostgreSQL does, and returns -1, 0 or 1. */
  public abstract int compare(int index, Values other, int otherIndex);

  /** Stores {@link #compare} of each selected row in {@code signs}. */
  public abstract void compareEach(Selection selection, Values other, long[] signs);

  /** Gives {@code rows[from..to)} their plain form, if they are coded. */
  public void lookUp(int[] rows, int from, int to) {}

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

  /** Gives a NULL the value that is shortest on the wire, if {@link #writeValues} needs that. */
  void clear(int index) {}

  abstract void writeValues(Fields vector, int count);

  static long mix(long hash, long word) {
    long mixed = (hash ^ word) * 0x9e3779b97f4a7c15L;
    return mixed ^ (mixed >>> 32);
  }

  /** Long.compare, in a form that compiles without branches. */
  static int sign(long left, long right) {
    return (left > right ? 1 : 0) - (left < right ? 1 : 0);
  }
}
