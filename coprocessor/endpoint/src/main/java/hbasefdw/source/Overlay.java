package hbasefdw.source;

import hbasefdw.cache.Origin;
import hbasefdw.page.ChunkUser;
import hbasefdw.page.RawBatch;
import hbasefdw.page.Slice;
import java.io.IOException;
import java.util.List;
import java.util.Set;

/**
 * Lays what a chunk's files lack, the memstores and the other files, over slices of it.
 *
 * <p>A row that has only newer Puts here is patched, and one whose every family has a newer
 * tombstone is replaced. Any other depends on cells that the chunk did not keep, and is read again.
 */
final class Overlay {
  // What a row's cells are, as bits that add up over a family and then over the row.
  private static final int VISIBLE = 1;
  private static final int UNSURE = 2;
  private static final int IRREGULAR = 4;
  private static final int WIPES_FAMILY = 8;

  /** The files that it lies over. */
  final Set<Long> baseFiles;

  private final RegionLease lease;
  private final long readPoint;
  private final Slice slice;
  private final CursorQueue queue;
  private final WantedColumns[] wanted;
  private final FamilyCells cells = new FamilyCells();
  private int rowsInFiles;

  Overlay(RegionRead read, PinnedFamilies pinned, Set<Long> baseFiles, ChunkUser user)
      throws IOException {
    this.baseFiles = baseFiles;
    slice = user.slice();
    lease = read.lease;
    readPoint = pinned.readPoint();
    List<Visibility> families = pinned.newVisibilities();
    queue = pinned.openAllBesides(families, baseFiles);
    RowSummaries none = new RowSummaries(user.patchCells(), slice.patches);
    wanted =
        families.stream()
            .map(family -> new WantedColumns(family.name, user.patchCells(), none))
            .toArray(WantedColumns[]::new);
  }

  /** Adds up to so many of a range's rows to the slice, and returns the key that it got to. */
  byte[] layOver(RowRange range, Origin base, int maxRows) throws IOException {
    rowsInFiles = 0;
    queue.seek(range.start);
    for (int rows = 0; queue.hasRowBefore(range.stop); rows++) {
      if (rows == maxRows || slice.patches.isFull() || (rows > 0 && lease.isExpired())) {
        return queue.leader().copyRow();
      }
      int sharing = queue.sharingRow();
      addRow(sharing, base);
      queue.reorder(sharing);
    }
    return range.stop;
  }

  /** Returns how many of the last rows are in files, which a new chunk would take in. */
  int rowsInFiles() {
    return rowsInFiles;
  }

  private void addRow(int sharing, Origin base) throws IOException {
    CellCursor[] cursors = queue.cursors;
    RawBatch patches = slice.patches;
    patches.beginRow(cursors[0].row, cursors[0].rowOffset, cursors[0].rowLength);
    rowsInFiles += anyIsOfFile(cursors, sharing) ? 1 : 0;
    int findings = 0;
    int wipedFamilies = 0;
    for (int from = 0; from < sharing; ) {
      int to = queue.endOfFamily(from, sharing);
      cells.begin(cursors, from, to);
      int ofFamily = readFamily(cursors[from].family, base);
      wipedFamilies += (ofFamily & WIPES_FAMILY) == 0 ? 0 : 1;
      findings |= ofFamily;
      from = to;
    }
    if (findings == 0) {
      patches.discardLastRow();
    } else if (findings == VISIBLE) {
      slice.layLastOver();
    } else if (wipedFamilies == wanted.length && (findings & IRREGULAR) == 0) {
      slice.replaceByLast((findings & VISIBLE) != 0);
    } else {
      slice.rereadLast();
    }
  }

  private int readFamily(Visibility family, Origin base) throws IOException {
    WantedColumns columns = wanted[family.order];
    columns.beginRow();
    int findings = 0;
    int passed = 0;
    for (; cells.hasCell() && passed < FamilyCells.BYTES_WORTH_A_SEEK; cells.next()) {
      CellCursor cell = cells.current();
      passed += FamilyCells.weigh(cell);
      findings |= cell.sequence > readPoint ? 0 : judge(cell, base);
      if (family.admits(cell)) {
        findings |= VISIBLE;
        columns.take(cell, slice.patches);
      }
    }
    // The file reader knows how to seek through the rest of a wide row.
    findings |= cells.hasCell() || family.isIrregular() ? IRREGULAR : 0;
    cells.skipTo(null, Long.MAX_VALUE);
    family.beginRow();
    return findings;
  }

  private static int judge(CellCursor cell, Origin base) {
    boolean isNewer = cell.timestamp > base.newestTimestamp;
    if (cell.type == CellCursor.PUT) {
      return cell.qualifierLength == 0 ? IRREGULAR : isNewer ? 0 : UNSURE;
    }
    return isNewer && cell.type == Tombstones.DELETE_FAMILY && !base.hasEmptyQualifiers
        ? WIPES_FAMILY
        : UNSURE;
  }

  private static boolean anyIsOfFile(CellCursor[] cursors, int count) {
    for (int i = 0; i < count; i++) {
      if (cursors[i] instanceof BlockCursor) {
        return true;
      }
    }
    return false;
  }
}
