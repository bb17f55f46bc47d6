package hbasefdw.indexing;

import hbasefdw.index.Entries;
import hbasefdw.index.Index;
import hbasefdw.source.RowRange;
import hbasefdw.source.StepLimits;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.KeyValueUtil;
import org.apache.hadoop.hbase.RegionTooBusyException;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.regionserver.Region;
import org.apache.hadoop.hbase.regionserver.RegionScanner;
import org.apache.hadoop.hbase.regionserver.Shipper;

/**
 * Finds the entries of one region that no stored cell calls for, and retires them.
 *
 * <p>It needs no lock. It judges only entries older than the grace period, and retires only the
 * version that it read, so a writer's entry is always the newer.
 */
final class Sweeper {
  private static final int ENTRIES_PER_STEP = 256;

  private final Region region;
  private final ServerLink link;
  private final EntryTable entries;

  Sweeper(Region region, ServerLink link) {
    this.region = region;
    this.link = link;
    entries = new EntryTable(link, region.getTableDescriptor().getTableName());
  }

  TableName dataTable() {
    return TableName.valueOf(
        Index.TABLE_SUFFIX.matcher(entries.name().getNameAsString()).replaceFirst(""));
  }

  /** Judges the range's first entries. Returns the last row of those, or null if that was all. */
  byte[] step(RowRange range, boolean retires, Consumer<byte[]> onSpareRow) throws IOException {
    List<Cell> cells = new ArrayList<>();
    boolean hasMore = true;
    try (RegionScanner scanner = region.getScanner(range.toScan(false).setCacheBlocks(false))) {
      while (hasMore && !isEnough(cells)) {
        List<Cell> part = new ArrayList<>();
        hasMore = scanner.next(part, StepLimits.of(scanner));
        part.forEach(cell -> cells.add(KeyValueUtil.copyToNewKeyValue(cell)));
        ((Shipper) scanner).shipped();
      }
    }
    if (hasMore) {
      Cell ofUnfinishedRow = cells.get(cells.size() - 1);
      cells.removeIf(cell -> CellUtil.matchingRows(cell, ofUnfinishedRow));
    }
    byte[] last = hasMore ? CellUtil.cloneRow(cells.get(cells.size() - 1)) : null;
    cells.removeIf(cell -> EntryTable.isRetired(cell) || keyOf(cell) == null);
    judge(cells, retires, onSpareRow);
    return last;
  }

  private static boolean isEnough(List<Cell> cells) {
    return cells.size() >= ENTRIES_PER_STEP
        && !CellUtil.matchingRows(cells.get(0), cells.get(cells.size() - 1));
  }

  private void judge(List<Cell> cells, boolean retires, Consumer<byte[]> onSpareRow)
      throws IOException {
    long asked = System.currentTimeMillis();
    Result[] answers = ask(cells);
    List<Cell> spare = new ArrayList<>();
    List<byte[]> due = new ArrayList<>();
    long grace = 0;
    for (int i = 0; i < answers.length; i++) {
      Cell cell = cells.get(i);
      DueEntries row = DueEntries.of(answers[i]);
      if (row != null
          && cell.getTimestamp() + 1 < asked - row.graceMillis
          && !row.has(EntryTable.entryOf(cell))) {
        onSpareRow.accept(keyOf(cell));
        spare.add(cell);
        due.addAll(row.entries);
        grace = Math.max(grace, row.graceMillis);
      }
    }
    if (retires) {
      // A row that was once too large to list may have had only the entry that now goes.
      entries.write(due);
      entries.retire(spare, System.currentTimeMillis() + grace);
    }
  }

  private Result[] ask(List<Cell> cells) throws IOException {
    List<Get> questions = new ArrayList<>();
    for (Cell cell : cells) {
      questions.add(DueEntries.question(keyOf(cell), entries.name()));
    }
    try (Table data = link.table(dataTable())) {
      return data.get(questions);
    } catch (IOException e) {
      throw new RegionTooBusyException(
          "The table " + dataTable() + " did not answer: " + e.getClass().getSimpleName());
    }
  }

  private static byte[] keyOf(Cell cell) {
    return Entries.keyOf(EntryTable.entryOf(cell));
  }
}
