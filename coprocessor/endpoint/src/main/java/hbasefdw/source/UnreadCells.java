package hbasefdw.source;

import hbasefdw.page.CellPosition;
import hbasefdw.page.RangeSet;
import org.apache.hadoop.hbase.util.Bytes;

/** The cells of one family that a read wants, and that it has yet to read in a row. Immutable. */
final class UnreadCells {
  final byte[] family;

  /** How many versions of a column are read in all. */
  final int versions;

  /** Whether a version is as visible after a seek past the newer ones. */
  final boolean hasIndependentVersions;

  /** Null unless the row was left among the versions of one of this family's columns. */
  final CellPosition withinColumn;

  private final RangeSet qualifiers;

  /** The least qualifier that is not covered, or null if the whole family is. */
  private final byte[] first;

  /** Of a row that has not been begun. */
  UnreadCells(byte[] family, int versions, boolean hasIndependentVersions, RangeSet qualifiers) {
    this.family = family;
    this.versions = versions;
    this.hasIndependentVersions = hasIndependentVersions;
    this.qualifiers = qualifiers;
    this.first = new byte[0];
    this.withinColumn = null;
  }

  private UnreadCells(UnreadCells whole, byte[] first, CellPosition withinColumn) {
    this.family = whole.family;
    this.versions = whole.versions;
    this.hasIndependentVersions = whole.hasIndependentVersions;
    this.qualifiers = whole.qualifiers;
    this.first = first;
    this.withinColumn = withinColumn;
  }

  /** Returns what is left once a row is covered up to a position, which may be null. */
  UnreadCells after(CellPosition position) {
    int order = position == null ? 1 : Bytes.compareTo(family, position.family());
    if (order > 0) {
      return this;
    }
    if (order < 0) {
      return new UnreadCells(this, null, null);
    }
    byte[] column = position.qualifier();
    return position.leavesVersions(versions)
        ? new UnreadCells(this, column, position)
        : new UnreadCells(this, RowRange.successor(column), null);
  }

  boolean hasEveryColumn() {
    return first != null && first.length == 0 && withinColumn == null && qualifiers.hasAll();
  }

  /** Whether a column lies wholly or partly after the position. */
  boolean isAhead(byte[] qualifier, int length) {
    return first != null && Bytes.compareTo(qualifier, 0, length, first, 0, first.length) >= 0;
  }

  boolean hasColumn(byte[] qualifier, int length) {
    return isAhead(qualifier, length) && qualifiers.contains(qualifier, 0, length);
  }

  /** Whether this is the column of {@link #withinColumn}. */
  boolean resumesIn(byte[] qualifier, int length) {
    return withinColumn != null && Bytes.equals(qualifier, 0, length, first, 0, first.length);
  }

  /** Returns the least qualifier to read that is not less than this one, or null. */
  byte[] ceiling(byte[] qualifier) {
    if (first == null) {
      return null;
    }
    return qualifiers.ceiling(isAhead(qualifier, qualifier.length) ? qualifier : first);
  }
}
