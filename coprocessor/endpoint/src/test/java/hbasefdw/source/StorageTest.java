package hbasefdw.source;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertIterableEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import hbasefdw.plan.CellAddress.Part;
import hbasefdw.plan.Page;
import hbasefdw.testing.Grid;
import hbasefdw.testing.LocalRegion;
import hbasefdw.testing.Query;
import java.io.File;
import java.io.IOException;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.io.compress.Compression;
import org.apache.hadoop.hbase.io.encoding.DataBlockEncoding;
import org.apache.hadoop.hbase.io.hfile.BlockCache;
import org.apache.hadoop.hbase.io.hfile.CombinedBlockCache;
import org.apache.hadoop.hbase.io.hfile.LruBlockCache;
import org.apache.hadoop.hbase.io.hfile.bucket.BucketCache;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** However and wherever blocks are stored, the file reader itself gives the scanner's rows. */
class StorageTest {
  private static final int STEPS = 10;
  private static final int ROWS = 1000;

  @ParameterizedTest
  @EnumSource
  void inEveryEncoding(DataBlockEncoding encoding) throws IOException {
    RandomHistory history = new RandomHistory(encoding.getId(), false);
    try (LocalRegion local =
        new LocalRegion(history.table(family -> family.setDataBlockEncoding(encoding)))) {
      follow(history, local);
    }
  }

  /** A long run of blocks that are not to be cached is unpacked in another way than the others. */
  @ParameterizedTest
  @EnumSource(names = {"GZ", "LZ4", "SNAPPY"})
  void compressed(Compression.Algorithm algorithm) throws IOException {
    LruBlockCache cache = new LruBlockCache(1 << 24, 1 << 10);
    try {
      for (DataBlockEncoding encoding : DataBlockEncoding.values()) {
        for (boolean isCached : new boolean[] {false, true}) {
          ColumnFamilyDescriptor family =
              Grid.settings()
                  .setCompressionType(algorithm)
                  .setDataBlockEncoding(encoding)
                  .setBlockCacheEnabled(isCached)
                  .build();
          try (LocalRegion local = new LocalRegion(LocalRegion.table(family), cache)) {
            // The codec cuts so large a block into pieces.
            local.region().put(Grid.put(ROWS, new String(new char[600_000])));
            Grid.load(local, ROWS);
            assertEquals(ROWS + 1, compare(Grid.query(), local));
            assertEquals(ROWS + 1, compare(Grid.query(), local));
          }
        }
      }
    } finally {
      cache.shutdown();
    }
  }

  @Test
  void inACacheOffTheHeap() throws IOException {
    BucketCache offHeap = new BucketCache("offheap", 1 << 26, 1024, null, 1, 1000, null);
    BlockCache cache = new CombinedBlockCache(new LruBlockCache(1 << 22, 1024), offHeap);
    RandomHistory history = new RandomHistory(20, false);
    try (LocalRegion local = new LocalRegion(history.table(family -> family), cache)) {
      follow(history, local);
      assertTrue(offHeap.getStats().getHitCount() > 0, "no block came from the cache");
    } finally {
      cache.shutdown();
    }
  }

  @Test
  void onHdfs(@TempDir File directory) throws IOException {
    RandomHistory history = new RandomHistory(21, false);
    HdfsConfiguration settings = new HdfsConfiguration();
    try (MiniDFSCluster hdfs =
        new MiniDFSCluster.Builder(settings, directory).numDataNodes(0).build()) {
      // The builder would give a data node only ten seconds, which a busy machine may exceed.
      hdfs.startDataNodes(settings, 1, /* manageDfsDirs= */ true, null, null);
      hdfs.waitActive();
      String root = hdfs.getURI() + "/hbase";
      try (LocalRegion local =
          new LocalRegion(
              history.table(family -> family),
              null,
              site -> site.set(HConstants.HBASE_DIR, root))) {
        follow(history, local);
        assertEquals("hdfs", local.files().get(0).getPath().toUri().getScheme());
      }
    }
  }

  private static void follow(RandomHistory history, LocalRegion local) throws IOException {
    Query everyCell =
        new Query().cellsLayout(3).part(Part.QUALIFIER).part(Part.TIMESTAMP).part(Part.VALUE);
    long rows = 0;
    long cells = 0;
    for (int step = 0; step < STEPS; step++) {
      history.advance(local);
      local.region().flush(true);
      rows += compare(history.query(false), local) + compare(history.query(false), local);
      cells += compare(history.query(true), local) + compare(everyCell, local);
    }
    assertTrue(rows > 100 && cells > 100, rows + " rows and " + cells + " cells came from files");
  }

  /** Returns how many rows came from files. */
  private static long compare(Query query, LocalRegion local) throws IOException {
    Query.Answer answer = query.askEndpoint(local.region());
    assertIterableEquals(query.askScanner(local.region()), answer.rows);
    for (Page page : answer.pages) {
      assertNotEquals(Page.ScannerReason.UNREADABLE_BLOCK, page.getScannerReason());
    }
    return answer.rowsFromFiles();
  }
}
