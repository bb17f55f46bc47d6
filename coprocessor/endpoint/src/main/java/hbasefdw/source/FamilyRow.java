package hbasefdw.source;

import hbasefdw.page.RawBatch;
import java.io.IOException;

/**
 * Decides which of one family's cells in a row are visible, as HBase's scanner would, and copies
 * the wanted ones to the batch's last row.
 */
final class FamilyRow {
  // What reading a row finds, as bits that add up over its families.
  static final int VISIBLE = 1;

  /** Only the scanner can say what the row holds. */
  static final int IRREGULAR = 2;

  private static final int EMPTY_QUALIFIER = 4;
  private static final int FAMILY_TOMBSTONE = 8;

  private static final byte PUT = 4;

  /** Distinct for each family of a page. */
  final int order;

  private final WantedColumns wanted;
  private final long readPoint;
  private final long oldestUnexpired;

  private int findings;

  /** Null until the row has one. */
  private Tombstones tombstones;

  FamilyRow(int order, WantedColumns wanted, long readPoint, long oldestUnexpired) {
    this.order = order;
    this.wanted = wanted;
    this.readPoint = readPoint;
    this.oldestUnexpired = oldestUnexpired;
  }

  /** Reads a row that one cursor has to itself. Returns the findings. */
  int read(CellCursor cursor, RawBatch batch) throws IOException {
    beginRow();
    do {
      accept(cursor, batch);
    } while (cursor.next());
    return findings;
  }

  /** Reads a row from several cursors, which it reorders. Returns the findings. */
  int merge(CellCursor[] cursors, int from, int to, RawBatch batch) throws IOException {
    beginRow();
    int end = to;
    while (end > from) {
      int least = from;
      for (int i = from + 1; i < end; i++) {
        int comparison = cursors[i].compareCells(cursors[least]);
        if (comparison < 0) {
          least = i;
        } else if (comparison == 0) {
          findings |= IRREGULAR;
        }
      }
      CellCursor cursor = cursors[least];
      accept(cursor, batch);
      if (!cursor.next()) {
        cursors[least] = cursors[--end];
        cursors[end] = cursor;
      }
    }
    return findings;
  }

  private void beginRow() {
    findings = 0;
    tombstones = null;
    wanted.beginRow();
  }

  private void accept(CellCursor cell, RawBatch batch) {
    if (cell.sequence > readPoint) {
      return;
    }
    boolean ordinary =
        cell.type == PUT && tombstones == null && !cell.tagged && cell.qualifierLength != 0;
    if ((ordinary || isLivePut(cell)) && cell.timestamp >= oldestUnexpired) {
      findings |= VISIBLE;
      int slot = wanted.claimSlot(cell);
      if (slot != WantedColumns.NOT_WANTED) {
        batch.setCell(slot, cell.value, cell.valueOffset, cell.valueLength);
      }
    }
  }

  private boolean isLivePut(CellCursor cell) {
    if (Tombstones.coversFamily(cell.type)) {
      findings |= FAMILY_TOMBSTONE;
    } else if (cell.qualifierLength == 0) {
      findings |= EMPTY_QUALIFIER;
    }
    // Tags may hold a time to live. A family's markers sort among the empty qualifier's cells, and
    // the scanner skips some of them along with that column's old versions.
    int both = FAMILY_TOMBSTONE | EMPTY_QUALIFIER;
    if (cell.tagged || (findings & both) == both) {
      findings |= IRREGULAR;
    }
    if (cell.type == PUT) {
      return tombstones == null || !tombstones.hide(cell);
    }
    if (tombstones == null) {
      tombstones = new Tombstones();
    }
    tombstones.add(cell);
    return false;
  }
}
