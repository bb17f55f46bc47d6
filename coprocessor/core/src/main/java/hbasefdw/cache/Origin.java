package hbasefdw.cache;

import java.util.Arrays;
import java.util.Set;

/**
 * The files that a chunk was read from, and the terms on which reading them again would give the
 * same rows. The arrays have an entry for each family. Immutable.
 */
public final class Origin {
  /** A number for each file, which no other file has. */
  public final Set<Long> files;

  /** No cell or tombstone in the files is newer. */
  public final long newestTimestamp;

  /** Only the scanner can say what a later tombstone does to a row with such a cell. */
  public final boolean hasEmptyQualifiers;

  private final long readPoint;
  private final long[] oldestUnexpired;
  private final long[] oldestVisible;

  /** No cell of the chunk's rows may be above the read point. */
  public Origin(
      Set<Long> files,
      long newestTimestamp,
      boolean hasEmptyQualifiers,
      long readPoint,
      long[] oldestUnexpired,
      long[] oldestVisible) {
    this.files = files;
    this.newestTimestamp = newestTimestamp;
    this.hasEmptyQualifiers = hasEmptyQualifiers;
    this.readPoint = readPoint;
    this.oldestUnexpired = oldestUnexpired;
    this.oldestVisible = oldestVisible;
  }

  /** Whether a reader has all the files, sees all their cells, and takes the same for expired. */
  public boolean holdsFor(Set<Long> readerFiles, long readerPoint, long[] readerOldestUnexpired) {
    for (int family = 0; family < oldestVisible.length; family++) {
      long cutoff = readerOldestUnexpired[family];
      if (cutoff < oldestUnexpired[family] || cutoff > oldestVisible[family]) {
        return false;
      }
    }
    return readerPoint >= readPoint && readerFiles.containsAll(files);
  }

  /** Returns the terms of both, which are about the same files. */
  Origin and(Origin other) {
    long[] unexpired = new long[oldestVisible.length];
    long[] visible = new long[oldestVisible.length];
    Arrays.setAll(unexpired, i -> Math.max(oldestUnexpired[i], other.oldestUnexpired[i]));
    Arrays.setAll(visible, i -> Math.min(oldestVisible[i], other.oldestVisible[i]));
    return new Origin(
        files,
        newestTimestamp,
        hasEmptyQualifiers || other.hasEmptyQualifiers,
        Math.max(readPoint, other.readPoint),
        unexpired,
        visible);
  }
}
