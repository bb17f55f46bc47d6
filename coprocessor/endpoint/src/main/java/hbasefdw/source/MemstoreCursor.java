package hbasefdw.source;

import hbasefdw.source.hfile.MemstoreCells;
import java.io.IOException;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.util.Bytes;

/** A cursor over a memstore segment. */
final class MemstoreCursor extends CellCursor {
  private static final int CELLS_PER_TICK = 256;

  private final MemstoreCells cells;
  private final RegionLease lease;
  private int cellsRead;

  MemstoreCursor(Visibility family, MemstoreCells cells, RegionLease lease) {
    super(family);
    this.cells = cells;
    this.lease = lease;
  }

  @Override
  void approach(byte[] key) throws IOException {
    enter(cells.seek(key));
  }

  @Override
  void approach(Cell key) throws IOException {
    enter(cells.seek(key));
  }

  @Override
  boolean next() throws IOException {
    if (++cellsRead % CELLS_PER_TICK == 0) {
      lease.tick();
    }
    byte[] previous = row;
    int previousOffset = rowOffset;
    int previousLength = rowLength;
    return enter(cells.next())
        && Bytes.equals(previous, previousOffset, previousLength, row, rowOffset, rowLength);
  }

  private boolean enter(boolean hasCell) {
    exhausted = !hasCell;
    if (hasCell) {
      byte[] data = cells.data();
      row = data;
      qualifier = data;
      value = data;
      rowOffset = cells.start() + BEFORE_ROW;
      rowLength = Bytes.toShort(data, rowOffset - Short.BYTES);
      decodeWhole(data, cells.start(), data.length);
      sequence = cells.sequence();
      tagged = cells.isTagged();
    }
    return hasCell;
  }
}
