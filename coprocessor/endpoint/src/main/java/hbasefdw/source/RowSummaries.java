package hbasefdw.source;

import hbasefdw.page.CellAddress;
import hbasefdw.page.LargeRowException;
import hbasefdw.page.RawBatch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.hbase.util.Bytes;

/** The parts of a row that are made of many cells: its maps, and its newest timestamp. */
final class RowSummaries {
  /** Of all of a row's maps. A row is never split between pages, and is copied several times. */
  private static final int MAX_MAP_MEGABYTES = 16;

  /** Receives the visible cells of one family. */
  final class Family {
    private final CellMap[] ownMaps;

    private Family(CellMap[] ownMaps) {
      this.ownMaps = ownMaps;
    }

    void add(CellView cell) {
      newest = Math.max(newest, cell.timestamp);
      for (CellMap map : ownMaps) {
        if (map.wants(cell)) {
          charge(map, map.entryBytes(cell));
          map.add(cell);
        }
      }
    }
  }

  private final RawBatch batch;
  private final List<CellMap> maps = new ArrayList<>();
  private int newestSlot = WantedColumns.NOT_WANTED;

  private long newest;
  private long mapBytes;

  RowSummaries(List<CellAddress> cells, RawBatch batch) {
    this.batch = batch;
    for (int slot = 0; slot < cells.size(); slot++) {
      if (cells.get(slot).part().isMap()) {
        maps.add(new CellMap(cells.get(slot), slot));
      } else if (cells.get(slot).part() == CellAddress.Part.NEWEST_TIMESTAMP) {
        newestSlot = slot;
      }
    }
  }

  /** Returns null if the family's cells add to nothing. */
  Family of(byte[] family) {
    CellMap[] own =
        maps.stream().filter(map -> Arrays.equals(map.family, family)).toArray(CellMap[]::new);
    return own.length > 0 || newestSlot != WantedColumns.NOT_WANTED ? new Family(own) : null;
  }

  void beginRow() {
    newest = Long.MIN_VALUE;
    if (mapBytes > 0) {
      mapBytes = 0;
      maps.forEach(CellMap::clear);
    }
  }

  /** Completes the batch's last row. */
  void endRow() {
    if (newestSlot != WantedColumns.NOT_WANTED) {
      batch.setCell(newestSlot, newest);
    }
    if (mapBytes > 0) {
      maps.forEach(map -> map.copyTo(batch));
    }
  }

  private void charge(CellMap map, long bytes) {
    mapBytes += bytes;
    if (mapBytes > MAX_MAP_MEGABYTES << 20) {
      throw new LargeRowException(
          String.format(
              map.isStamped
                  ? "family \"%s\" of row \"%s\" is too large for an hour of a series, at over %d MB"
                  : "family \"%s\" of row \"%s\" is too large for a jsonb column, at over %d MB;"
                      + " read it through a table with layout 'cells'",
              Bytes.toStringBinary(map.family),
              Bytes.toStringBinary(batch.key(batch.size() - 1)),
              MAX_MAP_MEGABYTES),
          LargeRowException.Remedy.NONE);
    }
    batch.expectBytes(mapBytes);
  }
}
