package hbasefdw.indexing;

import hbasefdw.index.Index;
import hbasefdw.index.IndexedRow;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * The entries that a row should have, as its own region sees it. The question is a Get with an
 * attribute, and the answer has a cell with the grace period and then one for each entry.
 */
final class DueEntries {
  private static final String ASKER = "hbase_fdw.entries_for";

  final int graceMillis;
  final List<byte[]> entries = new ArrayList<>();

  private DueEntries(Cell[] cells) {
    graceMillis = Bytes.toInt(CellUtil.cloneValue(cells[0]));
    Arrays.stream(cells).skip(1).map(CellUtil::cloneValue).forEach(entries::add);
  }

  static Get question(byte[] key, TableName entryTable) throws IOException {
    // With no time in range, a region that lacks the observer gives no answer.
    return new Get(key).setTimeRange(0, 0).setAttribute(ASKER, entryTable.getName());
  }

  /** Returns null if the region could not say. */
  static DueEntries of(Result answer) {
    return answer.isEmpty() ? null : new DueEntries(answer.rawCells());
  }

  boolean has(byte[] entry) {
    return entries.stream().anyMatch(due -> Arrays.equals(due, entry));
  }

  static boolean isQuestion(Get get) {
    return get.getAttribute(ASKER) != null;
  }

  static void answer(RegionIndexes indexes, Get question, List<Cell> answer) throws IOException {
    Rights.requireSuperuser();
    byte[] asker = question.getAttribute(ASKER);
    byte[] key = question.getRow();
    Index index = indexes.find(it -> Arrays.equals(indexes.entriesOf(it).name().getName(), asker));
    if (index == null || indexes.writes.has(key)) {
      return;
    }
    List<byte[]> values = new ArrayList<>();
    values.add(Bytes.toBytes(indexes.graceMillis()));
    IndexedRow row = StoredRows.row(indexes.region, index, key);
    if (row != null) {
      index.decode(Collections.singletonList(row));
      values.addAll(row.entries());
      if (row.isTooLarge()) {
        return;
      }
    }
    for (byte[] value : values) {
      answer.add(new KeyValue(key, EntryTable.FAMILY, Bytes.toBytes(answer.size()), value));
    }
  }
}
