package hbasefdw.source;

import static hbasefdw.testing.Query.bound;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import hbasefdw.testing.Grid;
import hbasefdw.testing.LocalRegion;
import hbasefdw.testing.Query;
import java.io.IOException;
import org.apache.hadoop.hbase.io.encoding.DataBlockEncoding;
import org.apache.hadoop.hbase.io.hfile.BlockCache;
import org.apache.hadoop.hbase.io.hfile.CombinedBlockCache;
import org.apache.hadoop.hbase.io.hfile.LruBlockCache;
import org.apache.hadoop.hbase.io.hfile.bucket.BucketCache;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a page puts into the block cache, and takes from it. */
class BlockCacheTest {
  /** About 250 KB, in blocks of 1 KB. */
  private static final int ROWS = 3000;

  private BlockCache cache;

  @AfterEach
  void shutDown() {
    cache.shutdown();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aTableThatFitsIsCached(boolean fileReader) throws IOException {
    assertTrue(blocksCachedBy(Grid.query().fileReader(fileReader), 1 << 22) > 200);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aLargerTableIsNot(boolean fileReader) throws IOException {
    assertEquals(0, blocksCachedBy(Grid.query().fileReader(fileReader), 300_000));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aLargeScanEvictsNothing(boolean fileReader) throws IOException {
    cache = new LruBlockCache(100_000, 1024);
    try (LocalRegion small = Grid.load(new LocalRegion(Grid.table(), cache), ROWS / 10);
        LocalRegion large = Grid.load(new LocalRegion(Grid.table(), cache), ROWS)) {
      Grid.query().askEndpoint(small.region());
      long blocks = cache.getDataBlockCount();
      assertTrue(blocks > 20, blocks + " blocks were cached");
      Grid.query().fileReader(fileReader).askEndpoint(large.region());
      assertEquals(blocks, cache.getDataBlockCount());
      assertEquals(0, cache.getStats().getEvictedCount());
    }
  }

  @Test
  void lookupsCacheTheirBlocksAndReadNoneInBetween() throws IOException {
    Query query = Grid.query();
    for (int row = 5; row < ROWS; row += 1000) {
      query.range(bound(Grid.key(row), true), bound(Grid.key(row), true));
    }
    long blocks = blocksCachedBy(query, 300_000);
    assertTrue(blocks >= 3 && blocks <= 6, blocks + " blocks were read");
  }

  @ParameterizedTest
  @EnumSource
  @Timeout(60)
  void blocksOffTheHeapAreReadAndReleased(DataBlockEncoding encoding) throws Exception {
    BucketCache offHeap = new BucketCache("offheap", 1 << 26, 1024, null, 1, 1000, null);
    cache = new CombinedBlockCache(new LruBlockCache(1 << 22, 1024), offHeap);
    try (LocalRegion local =
        new LocalRegion(
            LocalRegion.table(Grid.settings().setDataBlockEncoding(encoding).build()), cache)) {
      Grid.load(local, ROWS);
      Query query = Grid.query();
      query.askEndpoint(local.region());
      while (offHeap.getBlockCount() == 0 || offHeap.getCurrentSize() == 0) {
        Thread.sleep(10);
      }
      Query.Answer answer = query.askEndpoint(local.region());
      assertEquals(query.askScanner(local.region()), answer.rows);
      assertEquals(ROWS, answer.rowsFromFiles());
      // A block's memory is freed only when its last reader has released it.
      while (offHeap.getCurrentSize() > 0) {
        offHeap.evictBlocksByHfileName(local.files().get(0).getPath().getName());
        Thread.sleep(10);
      }
    }
  }

  private long blocksCachedBy(Query query, int capacity) throws IOException {
    cache = new LruBlockCache(capacity, 1024);
    try (LocalRegion local = Grid.load(new LocalRegion(Grid.table(), cache), ROWS)) {
      query.askEndpoint(local.region());
      return cache.getDataBlockCount();
    }
  }
}
