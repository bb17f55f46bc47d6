package hbasefdw.cache;

import hbasefdw.plan.Type.Kind;
import hbasefdw.vector.Batch;
import hbasefdw.vector.BytesValues;
import hbasefdw.vector.Selection;
import hbasefdw.vector.Values;
import java.util.Arrays;
import java.util.BitSet;

/**
 * One column of a chunk, decoded. Reading it is like running the column's decoder: a row whose
 * value did not decode, or is not stored, is handed back. Immutable.
 */
public final class CachedColumn {
  /** The indexes in {@link #extremes}. */
  public static final int LEAST = 0;

  public static final int GREATEST = 1;

  /** Its objects, its name, and the cache's record of it. */
  private static final int OVERHEAD = 1024;

  /** Collects what a column's decoder gives. */
  public static final class Builder {
    private final StoredValues.Builder values;
    private final BitSet nulls = new BitSet();
    private final BitSet unknown = new BitSet();
    private final Values extremes;
    private long extremesSize;
    private int count;

    public Builder(Kind kind) {
      extremes = Values.of(kind, 2);
      Arrays.fill(extremes.nulls, true);
      values =
          extremes instanceof BytesValues
              ? new StoredStrings.Builder(kind)
              : new StoredNumbers.Builder(extremes);
    }

    /** Adds a batch's first rows. */
    public void add(Batch batch, Values decoded, int rows) {
      for (int row = 0; row < rows; row++, count++) {
        boolean isDecoded = !batch.isHandedBack(row);
        if (isDecoded && !decoded.nulls[row] && values.add(decoded, row)) {
          widenExtremes(decoded, row);
        } else {
          values.skip();
          (isDecoded && decoded.nulls[row] ? nulls : unknown).set(count);
        }
      }
    }

    public long size() {
      return values.size();
    }

    public CachedColumn build() {
      return new CachedColumn(this);
    }

    private void widenExtremes(Values decoded, int row) {
      if (extremes.nulls[LEAST] || decoded.compare(row, extremes, LEAST) < 0) {
        extremesSize += extremes.keep(LEAST, decoded, row);
      }
      if (extremes.nulls[GREATEST] || decoded.compare(row, extremes, GREATEST) > 0) {
        extremesSize += extremes.keep(GREATEST, decoded, row);
      }
    }
  }

  private final StoredValues values;
  private final long[] nulls;
  private final BitSet unknown;
  private final Values extremes;
  private final long size;

  private CachedColumn(Builder builder) {
    values = builder.values.build();
    nulls = builder.nulls.toLongArray();
    unknown = BitSet.valueOf(builder.unknown.toLongArray());
    extremes = builder.extremes;
    size =
        OVERHEAD
            + values.size()
            + builder.extremesSize
            + (long) nulls.length * Long.BYTES
            + unknown.size() / Byte.SIZE;
  }

  /** Gives each selected row of a batch the value of the chunk's row {@code first + row}. */
  public void read(int first, Selection selection, Values target, Batch batch) {
    values.read(first, selection, target);
    int end = first + selection.end();
    readNulls(first, end, target.nulls);
    for (int i = 0; !unknown.isEmpty() && i < selection.size; i++) {
      if (unknown.get(first + selection.rows[i])) {
        batch.handBack(selection.rows[i]);
      }
    }
  }

  /** Gives one row of a batch the value of one of the chunk's rows. */
  public void readOne(int index, Values target, int row, Batch batch) {
    values.readOne(index, target, row);
    int word = index / Long.SIZE;
    target.nulls[row] = word < nulls.length && (nulls[word] >>> index & 1) != 0;
    if (unknown.get(index)) {
      batch.handBack(row);
    }
  }

  /** Returns the least and the greatest value, both NULL if there is none; or null if unsure. */
  public Values extremes() {
    return unknown.isEmpty() ? extremes : null;
  }

  long size() {
    return size;
  }

  private void readNulls(int first, int end, boolean[] target) {
    Arrays.fill(target, 0, end - first, false);
    for (int word = first / Long.SIZE; word < nulls.length && word * Long.SIZE < end; word++) {
      for (long bits = nulls[word]; bits != 0; bits &= bits - 1) {
        int index = word * Long.SIZE + Long.numberOfTrailingZeros(bits);
        if (index >= first && index < end) {
          target[index - first] = true;
        }
      }
    }
  }
}
