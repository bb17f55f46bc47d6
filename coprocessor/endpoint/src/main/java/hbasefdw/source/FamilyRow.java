package hbasefdw.source;

import hbasefdw.page.RawBatch;
import java.io.IOException;

/**
 * Gives the batch's last row what it wants of one family, and seeks past the rest of a wide row.
 */
final class FamilyRow {
  // What reading a row finds, as bits that add up over its families.
  static final int VISIBLE = 1;

  /** Only the scanner can say what the row holds. */
  static final int IRREGULAR = 2;

  /** After so many, the row seems to have been written cell by cell. */
  private static final int FRUITLESS_SHORT_CUTS = 2;

  private final Visibility visibility;
  private final WantedColumns wanted;
  private final UnreadCells qualifiers;
  private final FamilyCells cells = new FamilyCells();

  FamilyRow(Visibility visibility, WantedColumns wanted, UnreadCells qualifiers) {
    this.visibility = visibility;
    this.wanted = wanted;
    this.qualifiers = qualifiers;
  }

  /** Reads a row that one cursor has to itself. Returns the findings. */
  int read(CellCursor cursor, RawBatch batch) throws IOException {
    visibility.beginRow();
    wanted.beginRow();
    int findings = 0;
    int passed = 0;
    int shortCutsToTry = wanted.takesOffers() ? FRUITLESS_SHORT_CUTS : 0;
    do {
      if (passed >= FamilyCells.BYTES_WORTH_A_SEEK) {
        cells.begin(new CellCursor[] {cursor}, 0, 1);
        return findings | readRest(batch);
      }
      passed += FamilyCells.weigh(cursor);
      if (cursor.type != CellCursor.PUT || cursor.tagged || cursor.qualifierLength == 0) {
        shortCutsToTry = 0;
      }
      if (visibility.admits(cursor)) {
        findings = VISIBLE;
        wanted.take(cursor, batch);
        if (shortCutsToTry > 0) {
          int bytes = cursor.takeAlike(wanted, batch);
          passed += bytes;
          shortCutsToTry -= bytes == 0 ? 1 : 0;
        }
      }
    } while (cursor.next());
    return visibility.isIrregular() ? IRREGULAR : findings;
  }

  /** Reads a row from several cursors, which it reorders. Returns the findings. */
  int merge(CellCursor[] cursors, int from, int to, RawBatch batch) throws IOException {
    visibility.beginRow();
    wanted.beginRow();
    cells.begin(cursors, from, to);
    return readRest(batch);
  }

  private int readRest(RawBatch batch) throws IOException {
    int findings = 0;
    long passed = 0;
    while (cells.hasCell() && !visibility.isIrregular()) {
      CellCursor cell = cells.current();
      boolean visible = visibility.admits(cell);
      if (visible) {
        findings = VISIBLE;
        wanted.take(cell, batch);
      }
      // Only a visible cell shows that the row exists, and that its column's newest has gone by.
      if (visible && passed >= FamilyCells.BYTES_WORTH_A_SEEK && cell.qualifierLength != 0) {
        passed = 0;
        cells.skipTo(qualifiers.ceiling(RowRange.successor(cell.copyQualifier())), Long.MAX_VALUE);
      } else {
        passed += FamilyCells.weigh(cell);
        cells.next();
      }
    }
    cells.skipTo(null, Long.MAX_VALUE);
    return visibility.isIrregular() ? IRREGULAR : findings;
  }
}
