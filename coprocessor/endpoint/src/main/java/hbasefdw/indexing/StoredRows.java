package hbasefdw.indexing;

import hbasefdw.index.Index;
import hbasefdw.index.IndexedRow;
import hbasefdw.source.RowRange;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.IsolationLevel;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.filter.MultipleColumnPrefixFilter;
import org.apache.hadoop.hbase.regionserver.Region;
import org.apache.hadoop.hbase.regionserver.RegionScanner;
import org.apache.hadoop.hbase.regionserver.Shipper;

/** Reads every stored version of the indexed cells, hidden ones too. It runs no security hook. */
final class StoredRows implements Closeable {
  private static final int CELLS_PER_STEP = 64;

  private final Index index;
  private final RegionScanner scanner;
  private final List<Cell> cells = new ArrayList<>();
  private boolean hasMore = true;

  private StoredRows(Region region, Index index, Scan scan) throws IOException {
    this.index = index;
    // A write stops being in flight when it is in the memstore, just before it becomes visible.
    scan.setRaw(true).readAllVersions().setIsolationLevel(IsolationLevel.READ_UNCOMMITTED);
    scanner = region.getScanner(scan.setBatch(CELLS_PER_STEP));
  }

  static StoredRows in(Region region, Index index, RowRange range) throws IOException {
    return new StoredRows(region, index, narrow(range.toScan(false), index).setCacheBlocks(false));
  }

  /** Returns null if nothing is stored that would give the row an entry. */
  static IndexedRow row(Region region, Index index, byte[] key) throws IOException {
    Scan scan = narrow(new Scan().withStartRow(key, true).withStopRow(key, true), index);
    if (!index.coversEveryRow()) {
      scan.setFilter(
          new MultipleColumnPrefixFilter(
              index.cells().stream()
                  .map(cell -> cell.qualifier)
                  .distinct()
                  .toArray(byte[][]::new)));
    }
    try (StoredRows rows = new StoredRows(region, index, scan)) {
      return rows.read(true);
    }
  }

  /** Leaves the scan the families that the entries depend on. */
  static Scan narrow(Scan scan, Index index) {
    if (!index.coversEveryRow()) {
      index.cells().forEach(cell -> scan.addFamily(cell.family));
    }
    return scan;
  }

  static void addVersion(Index index, Cell cell, IndexedRow row) {
    for (Index.Cell indexed : index.cells()) {
      if (CellUtil.matchingColumn(cell, indexed.family, indexed.qualifier)) {
        row.addVersion(indexed.column, CellUtil.cloneValue(cell));
      }
    }
  }

  /** Returns null at the end. */
  IndexedRow next() throws IOException {
    return read(false);
  }

  private IndexedRow read(boolean isOnlyRow) throws IOException {
    IndexedRow row = null;
    while (fill() && (row == null || CellUtil.matchingRows(cells.get(0), row.key()))) {
      row = row == null ? index.newRow(CellUtil.cloneRow(cells.get(0))) : row;
      for (Cell cell : cells) {
        if (!CellUtil.isDelete(cell)) {
          addVersion(index, cell, row);
        }
      }
      cells.clear();
      if (isOnlyRow && row.isTooLarge()) {
        break;
      }
    }
    return row;
  }

  /** Returns whether there are cells, which are then of one row. */
  private boolean fill() throws IOException {
    while (cells.isEmpty() && hasMore) {
      ((Shipper) scanner).shipped();
      hasMore = scanner.next(cells);
    }
    return !cells.isEmpty();
  }

  @Override
  public void close() throws IOException {
    scanner.close();
  }
}
