package hbasefdw.index;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * The versions of one row's indexed cells, and so its entries.
 *
 * <p>A delete or an expiry can uncover any stored version of a cell, or leave none, and no hook may
 * see it. So a row has an entry for every combination of its columns' versions.
 */
public final class IndexedRow {
  private static final int MAX_VERSIONS = 1000;
  private static final int MAX_BYTES = 1 << 20;
  private static final int MAX_ENTRIES = 256;

  private final byte[] key;
  private final List<List<byte[]>> versions = new ArrayList<>();
  private final List<Images> images = new ArrayList<>();
  private int versionCount;
  private int bytes;
  private boolean isTooLarge;

  IndexedRow(byte[] key, int columns) {
    this.key = key;
    for (int column = 0; column < columns; column++) {
      versions.add(new ArrayList<>(1));
    }
  }

  public byte[] key() {
    return key;
  }

  public void addVersion(int column, byte[] value) {
    isTooLarge |= versionCount == MAX_VERSIONS || value.length > MAX_BYTES - bytes;
    if (!isTooLarge) {
      versions.get(column).add(value);
      versionCount++;
      bytes += value.length;
    }
  }

  public boolean hasVersions() {
    return versionCount > 0 || isTooLarge;
  }

  /** Whether it has too many versions to list. It then has only the entry that all lookups read. */
  public boolean isTooLarge() {
    return isTooLarge;
  }

  /** Returns about how much memory decoding it takes. */
  public int weight() {
    return key.length + bytes + 128 * (versionCount + versions.size());
  }

  /** Only once {@link Index#decode} has seen the row. */
  public List<byte[]> entries() {
    long combinations = 1;
    for (Images column : images) {
      combinations *= Math.max(column.values.size(), 1);
      isTooLarge |= combinations > MAX_ENTRIES;
    }
    List<byte[]> entries = new ArrayList<>();
    if (isTooLarge || !addEntries(Collections.emptyList(), entries)) {
      entries.add(Entries.undecoded(key));
    }
    return entries;
  }

  /** Returns false if some combination has a value that does not decode. */
  private boolean addEntries(List<byte[]> leading, List<byte[]> entries) {
    if (leading.size() == images.size()) {
      entries.add(Entries.of(leading, key));
      return true;
    }
    Images column = images.get(leading.size());
    // No lookup wants a NULL, so none goes by the columns after one.
    if (column.mayBeNull && !leading.isEmpty()) {
      entries.add(Entries.of(leading, key));
    }
    boolean decodes = !column.mayBeUndecodable;
    for (ByteBuffer image : column.values) {
      List<byte[]> longer = new ArrayList<>(leading);
      longer.add(bytesOf(image));
      decodes &= addEntries(longer, entries);
    }
    return decodes;
  }

  private static byte[] bytesOf(ByteBuffer buffer) {
    byte[] copy = new byte[buffer.remaining()];
    buffer.duplicate().get(copy);
    return copy;
  }

  List<byte[]> versions(int column) {
    return versions.get(column);
  }

  void addImages(Images nextColumn) {
    images.add(nextColumn);
  }
}
