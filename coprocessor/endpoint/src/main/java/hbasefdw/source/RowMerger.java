package hbasefdw.source;

import hbasefdw.page.RawBatch;
import java.io.IOException;
import java.util.List;

/** Puts together the rows of a region from the cursors of all its files and memstore segments. */
final class RowMerger {
  /** The first {@code count} are not exhausted, and are sorted by row and then by family. */
  private final CellCursor[] cursors;

  private final RegionLease lease;
  private int count;
  private boolean started;

  RowMerger(List<CellCursor> cursors, RegionLease lease) {
    this.cursors = cursors.toArray(new CellCursor[0]);
    this.count = cursors.size();
    this.lease = lease;
  }

  /** Skips the rows before {@code key}. */
  void seek(byte[] key) throws IOException {
    int moved = 0;
    while (moved < count && (!started || cursors[moved].isBefore(key))) {
      cursors[moved++].seek(key);
    }
    started = true;
    reorder(moved);
  }

  /** Null is the greatest key. */
  boolean hasRowBefore(byte[] stop) {
    return count > 0 && cursors[0].isBefore(stop);
  }

  byte[] nextRow() {
    return cursors[0].copyRow();
  }

  /**
   * Reads the next row, and perhaps more that come before {@code stop}, adding those that exist.
   * Returns false if the last row added is irregular: only its key is then right.
   */
  boolean appendRows(RawBatch batch, int maxRows, byte[] stop) throws IOException {
    CellCursor leader = cursors[0];
    int sharing = 1;
    while (sharing < count && cursors[sharing].compareRows(leader) == 0) {
      sharing++;
    }
    boolean regular = sharing == 1 ? appendRun(batch, maxRows, stop) : appendShared(batch, sharing);
    reorder(sharing);
    return regular;
  }

  /** The usual case: rows that only the first cursor has, at one comparison of keys each. */
  private boolean appendRun(RawBatch batch, int maxRows, byte[] stop) throws IOException {
    CellCursor leader = cursors[0];
    CellCursor rival = count > 1 && cursors[1].isBefore(stop) ? cursors[1] : null;
    do {
      batch.beginRow(leader.row, leader.rowOffset, leader.rowLength);
      if (!endRow(batch, leader.family.read(leader, batch))) {
        return false;
      }
    } while (batch.size() < maxRows
        && !batch.isFull()
        && !lease.isExpired()
        && (rival == null
            ? leader.isBefore(stop)
            : !leader.exhausted && leader.compareRows(rival) < 0));
    return true;
  }

  private boolean appendShared(RawBatch batch, int sharing) throws IOException {
    batch.beginRow(cursors[0].row, cursors[0].rowOffset, cursors[0].rowLength);
    int findings = 0;
    int from = 0;
    while (from < sharing) {
      FamilyRow family = cursors[from].family;
      int to = from + 1;
      while (to < sharing && cursors[to].family == family) {
        to++;
      }
      findings |=
          to == from + 1
              ? family.read(cursors[from], batch)
              : family.merge(cursors, from, to, batch);
      from = to;
    }
    return endRow(batch, findings);
  }

  private static boolean endRow(RawBatch batch, int findings) {
    if ((findings & (FamilyRow.VISIBLE | FamilyRow.IRREGULAR)) == 0) {
      batch.discardLastRow();
    }
    return (findings & FamilyRow.IRREGULAR) == 0;
  }

  /** Restores the order after the first {@code moved} cursors have moved. */
  private void reorder(int moved) {
    for (int i = moved - 1; i >= 0; i--) {
      CellCursor cursor = cursors[i];
      int at = i;
      while (at + 1 < count && (cursor.exhausted || follows(cursor, cursors[at + 1]))) {
        cursors[at] = cursors[at + 1];
        at++;
      }
      cursors[at] = cursor;
      if (cursor.exhausted) {
        count--;
      }
    }
  }

  private static boolean follows(CellCursor left, CellCursor right) {
    int order = left.compareRows(right);
    return order != 0 ? order > 0 : left.family.order > right.family.order;
  }
}
