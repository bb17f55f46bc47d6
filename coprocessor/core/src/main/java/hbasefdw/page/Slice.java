package hbasefdw.page;

import hbasefdw.cache.Chunk;
import hbasefdw.vector.Bytes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;

/**
 * About a batch of a chunk's rows, with what has been written over them since. Each row of its keys
 * ends up in one of three places: taken from the chunk, a patch, or to be read again. Reusable.
 */
public final class Slice {
  static final int NO_BASE = -1;

  /** Newer cells. Where a patch lacks a cell, the row of the chunk that is its base has it. */
  public final RawBatch patches;

  final int[] bases = new int[RawBatch.CAPACITY];
  final boolean[] skipsPatch = new boolean[RawBatch.CAPACITY];

  /** By the row's place after {@code from}. */
  final boolean[] skipsCached = new boolean[RawBatch.CAPACITY];

  private final NavigableSet<byte[]> rereads = new TreeSet<>(Bytes::compare);

  Chunk chunk;
  int from;
  int to;
  boolean skipsAny;

  Slice(int cellCount) {
    patches = new RawBatch(cellCount);
  }

  /** Starts on some rows of a chunk. */
  public void begin(Chunk chunk, int from, int to) {
    this.chunk = chunk;
    this.from = from;
    this.to = to;
    patches.clear();
    rereads.clear();
    if (skipsAny) {
      Arrays.fill(skipsCached, false);
      Arrays.fill(skipsPatch, false);
      skipsAny = false;
    }
  }

  /** The last patch holds only what is new in its row. */
  public void layLastOver() {
    int last = patches.size() - 1;
    bases[last] = displace(patches.key(last));
    if (bases[last] != NO_BASE && chunk.nextIrregular(bases[last]) == bases[last]) {
      rereadPatch(last);
    }
  }

  /** The last patch is all that is left of its row, if the row still exists. */
  public void replaceByLast(boolean exists) {
    layLastOver();
    bases[patches.size() - 1] = NO_BASE;
    skipsPatch[patches.size() - 1] |= !exists;
  }

  /** Only the last patch's key is of use. */
  public void rereadLast() {
    layLastOver();
    rereadPatch(patches.size() - 1);
  }

  /** Leaves out the rows from a key on. Null is the greatest key. */
  public void endBefore(byte[] key) {
    to = chunk.keys.ceiling(key, from, to);
    while (patches.size() > 0 && !Keys.isLess(patches.key(patches.size() - 1), key)) {
      patches.discardLastRow();
    }
  }

  /** Returns the keys of the rows that must be read from the files, ascending. */
  public List<byte[]> rereads() {
    return new ArrayList<>(rereads);
  }

  /** Returns how many of the chunk's rows it has, wherever they ended up. */
  public int span() {
    return to - from;
  }

  /** Returns the key of the last of those. */
  public byte[] lastKey() {
    return chunk.keys.get(to - 1);
  }

  public int cachedRows() {
    return countKept(skipsCached, to - from);
  }

  public int patchedRows() {
    return countKept(skipsPatch, patches.size());
  }

  boolean hasRereads() {
    return !rereads.isEmpty();
  }

  void rereadPatch(int patch) {
    rereads.add(patches.key(patch));
    skipsPatch[patch] = true;
    skipsAny = true;
  }

  void rereadCached(int row) {
    rereads.add(chunk.keys.get(row));
    skipsCached[row - from] = true;
    skipsAny = true;
  }

  /** Returns the chunk's row that has the key, or NO_BASE. */
  private int displace(byte[] key) {
    skipsAny = true;
    int row = chunk.keys.ceiling(key, from, to);
    if (row == to || chunk.keys.compare(row, key) != 0) {
      return NO_BASE;
    }
    skipsCached[row - from] = true;
    return row;
  }

  private int countKept(boolean[] skips, int count) {
    int kept = count;
    for (int i = 0; skipsAny && i < count; i++) {
      kept -= skips[i] ? 1 : 0;
    }
    return kept;
  }
}
