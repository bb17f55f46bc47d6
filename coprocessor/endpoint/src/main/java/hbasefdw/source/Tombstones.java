package hbasefdw.source;

import java.util.HashSet;
import java.util.Set;

/**
 * The delete markers met so far in one family of one row. A marker sorts before all that it hides:
 * those of the family have the empty qualifier, and at equal timestamps markers precede puts.
 */
final class Tombstones {
  // The type bytes of HBase's cells.
  private static final byte DELETE_VERSION = 8;
  private static final byte DELETE_FAMILY_VERSION = 10;
  private static final byte DELETE_COLUMN = 12;
  static final byte DELETE_FAMILY = 14;

  private static final long NEVER = Long.MIN_VALUE;

  private final Set<Long> familyVersions = new HashSet<>();
  private long familyUpTo = NEVER;

  /** The column that the next two fields are about. */
  private byte[] qualifier;

  private long columnUpTo;
  private long columnVersion;

  static boolean coversFamily(byte type) {
    return type == DELETE_FAMILY || type == DELETE_FAMILY_VERSION;
  }

  void add(CellCursor marker) {
    switch (marker.type) {
      case DELETE_FAMILY:
        familyUpTo = Math.max(familyUpTo, marker.timestamp);
        break;
      case DELETE_FAMILY_VERSION:
        familyVersions.add(marker.timestamp);
        break;
      case DELETE_COLUMN:
        enterColumn(marker);
        columnUpTo = Math.max(columnUpTo, marker.timestamp);
        break;
      case DELETE_VERSION:
        // Timestamps descend, so the puts that an earlier marker hides have gone by.
        enterColumn(marker);
        columnVersion = marker.timestamp;
        break;
      default:
        throw new IllegalStateException("a cell has the unknown type " + marker.type);
    }
  }

  boolean hide(CellCursor put) {
    long timestamp = put.timestamp;
    return timestamp <= familyUpTo
        || (!familyVersions.isEmpty() && familyVersions.contains(timestamp))
        || (isInColumn(put) && (timestamp <= columnUpTo || timestamp == columnVersion));
  }

  private void enterColumn(CellCursor marker) {
    if (!isInColumn(marker)) {
      qualifier = marker.copyQualifier();
      columnUpTo = NEVER;
      columnVersion = NEVER;
    }
  }

  private boolean isInColumn(CellCursor cell) {
    return qualifier != null && cell.compareQualifier(qualifier, 0, qualifier.length) == 0;
  }
}
