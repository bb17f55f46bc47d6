package hbasefdw.source;

import static hbasefdw.testing.Query.bound;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import hbasefdw.plan.Page;
import hbasefdw.testing.Grid;
import hbasefdw.testing.LocalRegion;
import hbasefdw.testing.Query;
import java.io.IOException;
import java.util.Arrays;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;

/** Pages cover each requested row exactly once, from either source and in either direction. */
@ParameterizedClass(name = "file reader {0}, reversed {1}")
@CsvSource({"true, false", "false, false", "true, true"})
class PagingTest {
  private static final int ROWS = 2500;
  private static final byte[] PADDING = new byte[300];

  private final Query query;
  private final boolean reversed;
  private LocalRegion local;

  PagingTest(boolean fileReader, boolean reversed) {
    this.query = Grid.query().fileReader(fileReader).reversed(reversed);
    this.reversed = reversed;
  }

  @BeforeEach
  void load() throws IOException {
    local = Grid.load(new LocalRegion(Grid.table()), ROWS);
  }

  @AfterEach
  void close() throws IOException {
    local.close();
  }

  @Test
  void oneAmpleBudgetIsOnePage() throws IOException {
    Query.Answer answer = read(ROWS);
    assertEquals(1, answer.pages.size());
    assertFalse(answer.pages.get(0).hasResume());
  }

  @Test
  void underABudgetOfRows() throws IOException {
    query.budget().setRows(100);
    assertEquals(ROWS / 100, read(ROWS).pages.size());
  }

  @Test
  void underABudgetOfBytesThatNoRowFits() throws IOException {
    query.range(bound(Grid.key(10), false), bound(Grid.key(60), true)).budget().setBytes(1);
    assertEquals(50, read(50).pages.size());
  }

  @Test
  void withNoTimeAtAll() throws IOException {
    for (int row = 100; row < 150; row++) {
      local.region().delete(new Delete(Grid.key(row)));
    }
    query.range(bound(Grid.key(0), false), bound(Grid.key(1), false));
    query.range(bound(Grid.key(90), true), bound(Grid.key(160), false));
    query.budget().setMilliseconds(0);
    assertTrue(read(20).pages.size() >= 20);
  }

  @Test
  void overThousandsOfSmallRanges() throws IOException {
    for (int row = 0; row < 2 * ROWS; row += 2) {
      query.range(bound(Grid.key(row), true), bound(Grid.key(row), true));
    }
    read(ROWS / 2);
  }

  @Test
  void stoppingAtTheRegionsBoundary() throws IOException {
    local.split(Grid.key(1000), reversed);
    Page page = read(reversed ? ROWS - 1000 : 1000).pages.get(0);
    assertEquals(bound(Grid.key(1000), !reversed), page.getResume());
  }

  @Test
  void endingWithRangesThatEndAtTheBoundary() throws IOException {
    local.split(Grid.key(1000), reversed);
    query.range(
        bound(Grid.key(reversed ? 1000 : 990), true),
        bound(Grid.key(reversed ? 1010 : 1000), false));
    assertFalse(read(10).pages.get(0).hasResume());
  }

  @Test
  void withEmptyBounds() throws IOException {
    query.range(bound(new byte[0], true), bound(new byte[0], true));
    query.range(bound(new byte[0], false), bound(Grid.key(2), true));
    read(3);
  }

  @Test
  void withTheLongestKeysAndLongerBounds() throws IOException {
    for (int last = 1; last <= 4; last++) {
      local.region().put(new Put(longKey(last, 0)).addColumn(Grid.family(), Grid.column(), null));
    }
    query.range(bound(longKey(1, 0), false), bound(longKey(2, 0), true));
    query.range(bound(longKey(2, 5), true), bound(longKey(4, 5), false));
    query.budget().setRows(1);
    for (Page page : read(3).pages) {
      assertTrue(page.getResume().getRow().size() <= HConstants.MAX_ROW_LENGTH);
    }
  }

  @Test
  void withRowsOfThousandsOfCells() throws IOException {
    for (int row = 1; row <= 2; row++) {
      Put wide = new Put(Grid.key(row));
      for (int column = 0; column < 3000; column++) {
        wide.addColumn(Grid.family(), Bytes.toBytes(column), Bytes.toBytes(row + column));
      }
      local.region().put(wide);
    }
    query.cell(Grid.family(), Bytes.toBytes(5)).cell(Grid.family(), Bytes.toBytes(2999));
    query.range(null, bound(Grid.key(3), true)).budget().setRows(1);
    read(4);
  }

  @Test
  void withRowsOfHugeCells() throws IOException {
    Put wide = new Put(Grid.key(1));
    for (int column = 0; column < 12; column++) {
      wide.addColumn(Grid.family(), Bytes.toBytes(column), new byte[700_000]);
    }
    local.region().put(wide.addColumn(Grid.family(), Bytes.toBytes(12), Bytes.toBytes("last")));
    local.region().flush(true);
    query.cell(Grid.family(), Bytes.toBytes(12)).range(null, bound(Grid.key(3), true));
    read(4);

    Scan scan = RowRange.ofRow(Grid.key(1)).toScan(reversed);
    try (RegionLease lease = new RegionLease(local.region(), 60_000, () -> false);
        HookedScanner scanner = new HookedScanner(local.region(), scan)) {
      assertEquals(2, scanner.next(1, lease).get(0).size(), "cells held at once");
    }
  }

  @Test
  void overALongRunOfDeletedRows() throws IOException {
    for (int batch = 0; batch < 30; batch++) {
      Delete[] deletes = new Delete[1000];
      for (int i = 0; i < deletes.length; i++) {
        deletes[i] = new Delete(Bytes.add(Grid.key(1), Bytes.toBytes(batch * 1000 + i), PADDING));
      }
      local.region().batchMutate(deletes);
    }
    local.region().flush(true);
    query.range(null, bound(Grid.key(3), true));
    read(4);

    Scan scan = new Scan().withStartRow(Grid.key(1), false);
    try (RegionLease lease = new RegionLease(local.region(), 60_000, () -> false);
        HookedScanner scanner = new HookedScanner(local.region(), scan)) {
      assertTrue(scanner.next(1, lease).isEmpty(), "one step crossed the whole run");
      assertTrue(scanner.hasMore());
    }
  }

  private static byte[] longKey(int last, int excess) {
    byte[] key = new byte[HConstants.MAX_ROW_LENGTH + excess];
    Arrays.fill(key, (byte) 'z');
    key[HConstants.MAX_ROW_LENGTH - 1] = (byte) last;
    return key;
  }

  private Query.Answer read(int expectedRows) throws IOException {
    Query.Answer answer = query.askEndpoint(local.region());
    assertEquals(query.askScanner(local.region()), answer.rows);
    assertEquals(expectedRows, answer.rows.size());
    return answer;
  }
}
