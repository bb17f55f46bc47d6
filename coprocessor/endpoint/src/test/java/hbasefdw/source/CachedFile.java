package hbasefdw.source;

import hbasefdw.source.hfile.FileBlocks;
import hbasefdw.source.hfile.PinnedStore;
import hbasefdw.source.hfile.Retention;
import hbasefdw.testing.Grid;
import hbasefdw.testing.LocalRegion;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.io.encoding.DataBlockEncoding;
import org.apache.hadoop.hbase.io.hfile.BlockCache;
import org.apache.hadoop.hbase.io.hfile.LruBlockCache;
import org.apache.hadoop.hbase.util.Bytes;

/** A store file whose blocks are all in the block cache, where no checksum sees them change. */
final class CachedFile implements Closeable {
  static final int ROWS = 24;
  static final String[] COLUMNS = {"", "a", "b", "column_8", "column_nine", "column_of_20_letters"};

  /** The contents of the data blocks, as views of the cache's own arrays. */
  final List<ByteBuffer> blocks = new ArrayList<>();

  private final BlockCache cache = new LruBlockCache(1 << 24, 1024);
  private final LocalRegion local;
  private final Scan scan = new Scan();
  private final PinnedStore store;
  private final Retention retention;

  CachedFile(DataBlockEncoding encoding, boolean hasTags) throws IOException {
    local =
        new LocalRegion(
            LocalRegion.table(
                Grid.settings().setDataBlockEncoding(encoding).setCompressTags(false).build()),
            cache);
    load(hasTags);
    retention = new Retention(local.region(), Grid.family(), scan);
    store = new PinnedStore(local.region(), Grid.family(), scan, Long.MAX_VALUE, 0);
    // The first reading fills the cache.
    for (int reading = 0; reading < 2; reading++) {
      blocks.clear();
      for (FileBlocks file = file(); file.next(); ) {
        // HBase would read a block anew if it had the number of another encoding.
        int start =
            file.start() + (encoding == DataBlockEncoding.NONE ? 0 : DataBlockEncoding.ID_SIZE);
        blocks.add(ByteBuffer.wrap(file.data(), start, file.end() - start).slice());
      }
    }
  }

  static byte[] key(int row) {
    return Bytes.add(Grid.key(row), new byte[row % 4 * 9]);
  }

  RegionLease newLease() throws IOException {
    return new RegionLease(local.region(), 1000, () -> false);
  }

  BlockCursor newCursor(RegionLease lease) throws IOException {
    return BlockCursor.open(
        new Visibility(0, Grid.family(), retention, Long.MAX_VALUE, scan.getTimeRange()),
        file(),
        lease);
  }

  @Override
  public void close() throws IOException {
    store.close();
    local.close();
    cache.shutdown();
  }

  private FileBlocks file() throws IOException {
    return store.filesBesides(Collections.emptySet()).get(0);
  }

  /** Whole rows in one Put, which the short cuts take, and then other versions and markers. */
  private void load(boolean hasTags) throws IOException {
    Random random = new Random(1);
    for (int row = 0; row < ROWS; row++) {
      Put put = new Put(key(row), 1000 + random.nextInt(1000));
      for (int column = row % 8 == 0 ? 0 : 1; column < COLUMNS.length; column++) {
        byte[] value = new byte[random.nextInt(8) == 0 ? 130 : random.nextInt(3) * 4];
        put.addColumn(Grid.family(), Bytes.toBytes(COLUMNS[column]), value);
      }
      local.region().put(hasTags && row % 6 == 0 ? put.setTTL(Long.MAX_VALUE / 2) : put);
      if (row % 5 == 0) {
        local.region().delete(new Delete(key(row)).addColumns(Grid.family(), Grid.column(), 5));
        local.region().delete(new Delete(key(row)).addFamily(Grid.family(), 1));
      }
    }
    local.region().flush(true);
  }
}
