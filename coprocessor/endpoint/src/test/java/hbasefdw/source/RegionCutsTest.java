package hbasefdw.source;

import static java.util.stream.Collectors.toList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import hbasefdw.plan.Page;
import hbasefdw.plan.PageRequest;
import hbasefdw.plan.ProtocolVersion;
import hbasefdw.shaded.protobuf.ByteString;
import hbasefdw.testing.Grid;
import hbasefdw.testing.LocalRegion;
import hbasefdw.testing.Query;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.security.AccessDeniedException;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;

/** Cuts divide a region evenly, and go only to a caller who may see all of it. */
class RegionCutsTest {
  private static final int ROWS = 1000;
  private static final int ROW_BYTES = (int) (5 * RegionCuts.MIN_PART_BYTES / ROWS);

  @Test
  void partsAreEvenWhateverTheDepthOfTheIndex() throws IOException {
    // Blocks of so many rows give the index three levels, two and one.
    for (int rowsPerBlock : new int[] {1, 20, 100}) {
      TableDescriptorBuilder table =
          LocalRegion.table(Grid.settings().setBlocksize(rowsPerBlock * ROW_BYTES).build());
      try (LocalRegion local = load(new LocalRegion(table), 0, ROWS)) {
        assertCutsNear(local, 3, Math.max(rowsPerBlock, 20), 250, 500, 750);
        assertCutsNear(local, -1, Math.max(rowsPerBlock, 20), 200, 400, 600, 800);
      }
    }
  }

  @Test
  void filesCountByTheirSize() throws IOException {
    try (LocalRegion local = load(load(new LocalRegion(Grid.table()), 0, ROWS), 0, ROWS / 2)) {
      assertCutsNear(local, 2, 20, 250, 500);
    }
  }

  @Test
  void aHalfFileGivesOnlyItsOwnKeys() throws IOException {
    for (boolean top : new boolean[] {false, true}) {
      try (LocalRegion local = load(new LocalRegion(Grid.table()), 0, ROWS)) {
        local.split(Grid.key(ROWS / 2), top);
        assertCutsNear(local, 10, 20, top ? 750 : 250);
      }
    }
  }

  @Test
  void aSmallRegionHasNone() throws IOException {
    try (LocalRegion local = new LocalRegion(Grid.table())) {
      assertEquals(Collections.emptyList(), cuts(local, 10));
      assertEquals(Collections.emptyList(), cuts(load(local, 0, ROWS / 4), 10));
    }
  }

  @Test
  void oneWideRowHasNone() throws IOException {
    try (LocalRegion local = new LocalRegion(Grid.table())) {
      for (int cell = 0; cell < ROWS; cell++) {
        local.region().put(put(0, cell));
      }
      local.region().flush(true);
      assertEquals(Collections.emptyList(), cuts(local, 10));
    }
  }

  @Test
  void anObserverThatMayHideRowsHidesThem() throws IOException {
    for (Class<?> observer :
        Arrays.asList(
            ObserverTest.Filtering.class,
            ObserverTest.Wrapping.class,
            ObserverTest.Censoring.class)) {
      try (LocalRegion local = new LocalRegion(Grid.table().setCoprocessor(observer.getName()))) {
        assertEquals(Collections.emptyList(), cuts(load(local, 0, ROWS / 2), 10));
      }
    }
    try (LocalRegion local =
        new LocalRegion(Grid.table().setCoprocessor(ObserverTest.Refusing.class.getName()))) {
      assertThrows(AccessDeniedException.class, () -> cuts(local, 10));
    }
  }

  private static Put put(int row, int column) {
    return new Put(Grid.key(row))
        .addColumn(Grid.family(), Bytes.toBytes(column), new byte[ROW_BYTES]);
  }

  private static LocalRegion load(LocalRegion local, int from, int to) throws IOException {
    for (int row = from; row < to; row++) {
      local.region().put(put(row, 0));
    }
    local.region().flush(true);
    return local;
  }

  private static void assertCutsNear(LocalRegion local, int wanted, int slack, int... rows)
      throws IOException {
    List<Long> cuts = cuts(local, wanted);
    assertEquals(rows.length, cuts.size(), cuts.toString());
    for (int i = 0; i < rows.length; i++) {
      assertTrue(Math.abs(cuts.get(i) - rows[i]) <= slack, cuts.toString());
    }
  }

  /** Returns each cut as the number of the grid's rows before it. */
  private static List<Long> cuts(LocalRegion local, int wanted) throws IOException {
    PageRequest request =
        PageRequest.newBuilder()
            .setProtocolVersion(ProtocolVersion.PROTOCOL_VERSION_CURRENT_VALUE)
            .setCutsWanted(wanted)
            .build();
    Page page = Query.call(local.region(), request.toByteArray());
    assertEquals(Page.Status.OK, page.getStatus(), page.getMessage());
    assertEquals(Runtime.getRuntime().availableProcessors(), page.getProcessors());
    return page.getCutsList().stream().map(RegionCutsTest::rowsBefore).collect(toList());
  }

  private static long rowsBefore(ByteString cut) {
    return IntStream.range(0, ROWS)
        .filter(row -> Bytes.compareTo(Grid.key(row), cut.toByteArray()) < 0)
        .count();
  }
}
