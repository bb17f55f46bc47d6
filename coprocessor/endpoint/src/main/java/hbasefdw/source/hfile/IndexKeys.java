package hbasefdw.source.hfile;

import java.io.IOException;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.io.hfile.HFile;
import org.apache.hadoop.hbase.io.hfile.HFileBlock;
import org.apache.hadoop.hbase.nio.ByteBuff;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.regionserver.HStore;
import org.apache.hadoop.hbase.regionserver.HStoreFile;

/**
 * How a region's bytes are spread over its keys, by the block indexes of its largest files. After a
 * split, a daughter's file has all of the parent's keys.
 */
public final class IndexKeys {
  private static final int MAX_FILES = 16;
  private static final int MAX_INDEX_BLOCKS = 32;
  private static final int MAX_KEYS_PER_FILE = 1024;

  /** An entry below the root starts with a block's offset and size, and then its row's length. */
  private static final int ROW_LENGTH_OFFSET = Long.BYTES + Integer.BYTES;

  /** So many of a file's bytes lie between this key, which need not be a row's, and its next. */
  public static final class Mark {
    public final byte[] row;
    public final long bytes;

    Mark(byte[] row, long bytes) {
      this.row = row;
      this.bytes = bytes;
    }
  }

  private IndexKeys() {}

  /** Returns the marks in no order. Files may be compacted away meanwhile, which makes it throw. */
  public static List<Mark> of(HRegion region) throws IOException {
    List<HFile.Reader> files = new ArrayList<>();
    for (HStore store : region.getStores()) {
      for (HStoreFile file : store.getStorefiles()) {
        files.add(file.getReader().getHFileReader());
      }
    }
    files.sort(Comparator.comparingLong(IndexKeys::size).reversed());

    List<Mark> marks = new ArrayList<>();
    int blocksLeft = MAX_INDEX_BLOCKS;
    for (HFile.Reader file : files.subList(0, Math.min(files.size(), MAX_FILES))) {
      List<Cell> root = PrivateApi.rootKeys(file);
      // The root is in memory, but one that has just overflowed has very few keys.
      boolean descends = file.getTrailer().getNumDataIndexLevels() > 1 && root.size() <= blocksLeft;
      blocksLeft -= descends ? root.size() : 0;
      List<byte[]> rows = new ArrayList<>();
      for (Cell key : root) {
        if (descends) {
          addRowsBelow(file, key, rows);
        } else {
          rows.add(CellUtil.cloneRow(key));
        }
      }
      int count = Math.min(rows.size(), MAX_KEYS_PER_FILE);
      for (long i = 0; i < count; i++) {
        marks.add(new Mark(rows.get((int) (i * rows.size() / count)), size(file) / count));
      }
    }
    return marks;
  }

  private static long size(HFile.Reader file) {
    return file.getTrailer().getTotalUncompressedBytes();
  }

  /** HBase does not say where an index block is, but a search for its first key reads it first. */
  private static void addRowsBelow(HFile.Reader file, Cell rootKey, List<byte[]> rows)
      throws IOException {
    int before = rows.size();
    Object watcher =
        Proxy.newProxyInstance(
            HFile.class.getClassLoader(),
            new Class<?>[] {HFile.CachingBlockReader.class},
            (proxy, readBlock, arguments) -> {
              HFileBlock block = (HFileBlock) readBlock.invoke(file, arguments);
              try {
                if (rows.size() == before) {
                  addRows(block.getBufferWithoutHeader(), rows);
                }
                return block;
              } catch (RuntimeException e) {
                block.release();
                throw e;
              }
            });
    PrivateApi.findDataBlock(file, rootKey, false, (HFile.CachingBlockReader) watcher)
        .getHFileBlock()
        .release();
  }

  /** The block has a count, the offset of each entry and of their end, and then the entries. */
  private static void addRows(ByteBuff index, List<byte[]> rows) {
    int count = index.getInt(0);
    int entries = Integer.BYTES * (count + 2);
    for (int i = 0; i < count; i++) {
      int length = entries + index.getInt(Integer.BYTES * (i + 1)) + ROW_LENGTH_OFFSET;
      rows.add(index.toBytes(length + Short.BYTES, index.getShort(length)));
    }
  }
}
