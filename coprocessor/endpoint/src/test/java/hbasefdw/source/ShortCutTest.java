package hbasefdw.source;

import static org.junit.jupiter.api.Assertions.assertEquals;

import hbasefdw.testing.Grid;
import hbasefdw.testing.LocalRegion;
import hbasefdw.testing.Query;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.io.encoding.DataBlockEncoding;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The short cut past the cells of one Put stops at a cell that differs in only one way. */
class ShortCutTest {
  private static final String COLUMNS = "abcde";
  private static final long NOW = 1000;

  @ParameterizedTest
  @EnumSource(names = {"NONE", "FAST_DIFF"})
  void atATimestampOrAMarker(DataBlockEncoding encoding) throws IOException {
    // The cells of a bulk load share their sequence number.
    List<Cell> cells = new ArrayList<>();
    int rows = 0;
    for (byte odd : Bytes.toBytes(COLUMNS)) {
      for (long oddTime : new long[] {NOW + 1, NOW + 256}) {
        for (byte column : Bytes.toBytes(COLUMNS)) {
          cells.add(cell(rows, column, column == odd ? oddTime : NOW, KeyValue.Type.Put));
        }
        rows++;
      }
      for (byte column : Bytes.toBytes(COLUMNS)) {
        cells.add(cell(rows, column, NOW, KeyValue.Type.Put));
      }
      cells.add(cell(rows++, odd, NOW, KeyValue.Type.DeleteColumn));
    }
    try (LocalRegion local =
        new LocalRegion(
            LocalRegion.table(Grid.settings().setDataBlockEncoding(encoding).build()))) {
      local.bulkLoad(Grid.family(), Collections.singletonList(cells));
      for (String wanted : new String[] {"", "c", "bd", COLUMNS}) {
        Query query = new Query().family(Grid.family()).asOf(NOW);
        wanted.chars().forEach(column -> query.cell(Grid.family(), new byte[] {(byte) column}));
        Query.Answer answer = query.askEndpoint(local.region());
        assertEquals(query.askScanner(local.region()), answer.rows);
        assertEquals(rows, answer.rowsFromFiles());
      }
    }
  }

  private static Cell cell(int row, byte column, long timestamp, KeyValue.Type type) {
    byte[] qualifier = {column};
    return new KeyValue(
        Grid.key(row), Grid.family(), qualifier, timestamp, type, Bytes.toBytes("v" + column));
  }
}
