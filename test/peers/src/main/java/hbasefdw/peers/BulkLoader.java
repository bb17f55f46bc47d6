package hbasefdw.peers;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Queue;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.RegionLocator;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.TableSnapshotScanner;
import org.apache.hadoop.hbase.io.encoding.DataBlockEncoding;
import org.apache.hadoop.hbase.io.hfile.CacheConfig;
import org.apache.hadoop.hbase.io.hfile.HFile;
import org.apache.hadoop.hbase.io.hfile.HFileContextBuilder;
import org.apache.hadoop.hbase.tool.BulkLoadHFiles;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.hbase.util.CommonFSUtils;

/**
 * Writes one file for each region of a table of one family, and loads them. Rows must come in order
 * of key. The files take on the family's settings only at the next major compaction.
 */
final class BulkLoader {
  private final Configuration configuration;
  private final TableName table;
  private final FileSystem fileSystem;
  private final Path scratch;
  private final Queue<byte[]> startKeys;
  private HFile.Writer file;

  BulkLoader(Connection connection, TableName table) throws IOException {
    this.table = table;
    configuration = connection.getConfiguration();
    fileSystem = CommonFSUtils.getRootDirFileSystem(configuration);
    scratch = fileSystem.makeQualified(new Path(configuration.get("hbase.fs.tmp.dir"), newName()));
    try (RegionLocator regions = connection.getRegionLocator(table)) {
      startKeys = new ArrayDeque<>(Arrays.asList(regions.getStartKeys()));
    }
  }

  /** Adds the offset to the integer with which each row's key begins. */
  void addSnapshot(String snapshot, int keyOffset) throws IOException {
    Scan scan = new Scan().setCacheBlocks(false);
    try (var rows =
        new TableSnapshotScanner(configuration, new Path(scratch, "snapshot"), snapshot, scan)) {
      for (Result row : rows) {
        byte[] key = row.getRow().clone();
        Bytes.putInt(key, 0, Bytes.toInt(key) + keyOffset);
        add(key, row.rawCells());
      }
    }
  }

  void load() throws IOException {
    closeFile();
    BulkLoadHFiles.create(configuration).bulkLoad(table, new Path(scratch, "files"));
    fileSystem.delete(scratch, true);
  }

  private void add(byte[] key, Cell[] cells) throws IOException {
    while (!startKeys.isEmpty() && Bytes.compareTo(key, startKeys.element()) >= 0) {
      startKeys.remove();
      closeFile();
    }
    if (file == null) {
      String family = Bytes.toString(CellUtil.cloneFamily(cells[0]));
      file =
          HFile.getWriterFactory(configuration, CacheConfig.DISABLED)
              .withPath(fileSystem, new Path(scratch, "files/" + family + "/" + newName()))
              .withFileContext(
                  new HFileContextBuilder()
                      .withDataBlockEncoding(DataBlockEncoding.FAST_DIFF)
                      .build())
              .create();
    }
    for (Cell cell : cells) {
      file.append(withKey(key, cell));
    }
  }

  private static Cell withKey(byte[] key, Cell cell) {
    return new KeyValue(
        key,
        CellUtil.cloneFamily(cell),
        CellUtil.cloneQualifier(cell),
        cell.getTimestamp(),
        CellUtil.cloneValue(cell));
  }

  private void closeFile() throws IOException {
    if (file != null) {
      file.close();
      file = null;
    }
  }

  private static String newName() {
    return UUID.randomUUID().toString().replace("-", "");
  }
}
