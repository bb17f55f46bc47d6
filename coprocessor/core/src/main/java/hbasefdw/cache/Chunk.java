package hbasefdw.cache;

import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

/** The merged rows of some files in a range of keys, with some of their columns. Immutable. */
public final class Chunk {
  /** Its objects, and the cache's record of it. */
  private static final int OVERHEAD = 1024;

  private static final int BYTES_PER_FILE = 64;

  public final byte[] start;

  /** Exclusive. Null if the range is open. */
  public final byte[] stop;

  public final Origin origin;
  public final PackedStrings keys;

  /** The rows of which only the key is known, since only the scanner can say what they hold. */
  private final BitSet irregular;

  /** By a name that stands for a column's whole mapping. */
  final Map<String, CachedColumn> columns;

  public Chunk(
      byte[] start,
      byte[] stop,
      Origin origin,
      PackedStrings keys,
      BitSet irregular,
      Map<String, CachedColumn> columns) {
    this.start = start;
    this.stop = stop;
    this.origin = origin;
    this.keys = keys;
    this.irregular = irregular;
    this.columns = columns;
  }

  /** Returns null if the chunk lacks it. */
  public CachedColumn column(String name) {
    return columns.get(name);
  }

  /** Returns the first irregular row from the given one on, or the number of rows. */
  public int nextIrregular(int row) {
    int next = irregular.nextSetBit(row);
    return next < 0 ? keys.count() : next;
  }

  boolean hasSameRows(Chunk other) {
    return Arrays.equals(start, other.start)
        && Arrays.equals(stop, other.stop)
        && origin.files.equals(other.origin.files)
        && irregular.equals(other.irregular)
        && keys.isSameAs(other.keys);
  }

  /** Takes a column of another chunk that has the same rows. */
  Chunk with(String name, Chunk other) {
    Map<String, CachedColumn> more = new HashMap<>(columns);
    more.put(name, other.column(name));
    return new Chunk(start, stop, origin.and(other.origin), keys, irregular, more);
  }

  Chunk without(String name) {
    Map<String, CachedColumn> fewer = new HashMap<>(columns);
    fewer.remove(name);
    return new Chunk(start, stop, origin, keys, irregular, fewer);
  }

  long sizeWithoutColumns() {
    return OVERHEAD
        + start.length
        + (stop == null ? 0 : stop.length)
        + (long) BYTES_PER_FILE * origin.files.size()
        + keys.size()
        + irregular.size() / Byte.SIZE;
  }
}
