package hbasefdw.indexing;

import hbasefdw.index.Index;
import hbasefdw.index.IndexedRow;
import hbasefdw.source.RowRange;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.IsolationLevel;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.filter.MultipleColumnPrefixFilter;
import org.apache.hadoop.hbase.regionserver.Region;
import org.apache.hadoop.hbase.regionserver.RegionScanner;
import org.apache.hadoop.hbase.regionserver.Shipper;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Reads every stored version of the indexed cells, deleted and expired ones too. It runs no
 * security hook.
 */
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
    Scan scan = withFamilies(range.toScan(false), region, index).setCacheBlocks(false);
    return new StoredRows(region, index, scan);
  }

  /** Returns null if nothing is stored that would give the row an entry. */
  static IndexedRow row(Region region, Index index, byte[] key) throws IOException {
    IndexedRow row = index.cells().isEmpty() ? null : cellsOf(region, index, key);
    if (row != null || !index.coversEveryRow()) {
      return row;
    }
    try (StoredRows rows = new StoredRows(region, index, scanOf(key))) {
      return rows.fill() ? index.newRow(key) : null;
    }
  }

  /** Returns null if the row has none of the indexed cells. It seeks past any others. */
  static IndexedRow cellsOf(Region region, Index index, byte[] key) throws IOException {
    Scan scan = scanOf(key);
    TreeSet<byte[]> qualifiers = new TreeSet<>(Bytes.BYTES_COMPARATOR);
    for (Index.Cell cell : index.cells()) {
      scan.addFamily(cell.family);
      qualifiers.add(cell.qualifier);
    }
    scan.setFilter(new MultipleColumnPrefixFilter(qualifiers.toArray(new byte[0][])));
    try (StoredRows rows = new StoredRows(region, index, scan)) {
      return rows.read(true);
    }
  }

  private static Scan scanOf(byte[] key) {
    return new Scan().withStartRow(key, true).withStopRow(key, true);
  }

  /** Gives the scan the families that the entries depend on. */
  static Scan withFamilies(Scan scan, Region region, Index index) {
    index.cells().forEach(cell -> scan.addFamily(cell.family));
    if (index.coversEveryRow()) {
      region.getTableDescriptor().getColumnFamilyNames().forEach(scan::addFamily);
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
