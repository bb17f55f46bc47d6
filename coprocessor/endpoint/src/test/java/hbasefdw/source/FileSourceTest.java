package hbasefdw.source;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import hbasefdw.page.CellScope;
import hbasefdw.page.KeyRange;
import hbasefdw.page.PlanException;
import hbasefdw.page.RawBatch;
import hbasefdw.testing.Grid;
import hbasefdw.testing.LocalRegion;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.NotServingRegionException;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.ipc.CallerDisconnectedException;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.regionserver.HStore;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What happens to a region in the middle of a page. */
class FileSourceTest {
  private static final int ROWS = 200;
  private static final long AMPLE_MILLIS = 600_000;

  private final List<String> values = new ArrayList<>();
  private LocalRegion local;
  private HRegion region;
  private UnreadRanges unread;
  private CellScope scope;
  private RawBatch batch;
  private HookedScanner anchor;

  @BeforeEach
  void load() throws IOException, PlanException {
    scope = Grid.query().scope();
    local = Grid.load(new LocalRegion(Grid.table()), ROWS / 2);
    region = local.region();
    for (int row = ROWS / 2; row < ROWS; row++) {
      region.put(Grid.put(row, "value"));
    }
    unread =
        UnreadRanges.within(
            RowRange.of(region.getRegionInfo()),
            Collections.singletonList(new KeyRange(null, false, null, false)),
            false);
  }

  @AfterEach
  void close() throws IOException {
    anchor.close();
    local.close();
  }

  @Test
  void filesWrittenAfterTheReadPointAreNotSeen() throws IOException {
    try (RegionLease lease = new RegionLease(region, AMPLE_MILLIS, () -> false);
        FileSource source = open(lease)) {
      overwriteAndCompact();
      KeyValue loaded = new KeyValue(Grid.key(ROWS), Grid.family(), Grid.column(), 1, new byte[1]);
      local.bulkLoad(Grid.family(), Collections.singletonList(Collections.singletonList(loaded)));
      read(source, ROWS + 1);
    }
    assertOriginalRows();
  }

  @Test
  void filesAndMemstoreOutliveACompaction() throws IOException {
    try (RegionLease lease = new RegionLease(region, AMPLE_MILLIS, () -> false);
        FileSource source = open(lease)) {
      read(source, 10);
      overwriteAndCompact();
      read(source, ROWS);
    }
    assertOriginalRows();
  }

  @Test
  @Timeout(60)
  void aCloseDoesNotWaitForThePage() throws Exception {
    FutureTask<?> closing = new FutureTask<>(region::close);
    try (RegionLease lease = new RegionLease(region, AMPLE_MILLIS, () -> false);
        FileSource source = open(lease)) {
      read(source, 10);
      new Thread(closing).start();
      assertThrows(
          NotServingRegionException.class,
          () -> {
            while (!lease.isExpired()) {
              lease.tick();
            }
          });
      closing.get();
      assertTrue(region.isClosed());
    }
  }

  @Test
  @Timeout(60)
  void theReadEndsOnceTheCallerIsGone() throws IOException {
    try (RegionLease lease = new RegionLease(region, AMPLE_MILLIS, () -> true);
        FileSource source = open(lease)) {
      UnreadRanges all = unread;
      assertThrows(
          CallerDisconnectedException.class,
          () -> {
            while (true) {
              unread = all;
              read(source, 1);
            }
          });
    }
  }

  private FileSource open(RegionLease lease) throws IOException {
    RegionRead read = new RegionRead(region, lease, scope, false);
    batch = read.batch;
    anchor = HookedScanner.anchor(region, read.scan(unread.span(), false));
    return new FileSource(read, anchor, unread.span());
  }

  private void read(FileSource source, int maxRows) throws IOException {
    batch.clear();
    unread = source.fill(maxRows, unread);
    for (int row = 0; row < batch.size(); row++) {
      values.add(Bytes.toString(batch.cell(row, 0)));
    }
  }

  private void overwriteAndCompact() throws IOException {
    for (int row = 0; row < ROWS; row += 2) {
      region.put(Grid.put(row, "later"));
      region.delete(new Delete(Grid.key(row + 1)));
    }
    region.flush(true);
    region.compact(true);
    for (HStore store : region.getStores()) {
      store.closeAndArchiveCompactedFiles();
    }
  }

  private void assertOriginalRows() {
    assertEquals(ROWS, values.size());
    for (int row = 0; row < ROWS; row++) {
      assertEquals("value" + row, values.get(row));
    }
  }
}
