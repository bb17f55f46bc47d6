package hbasefdw.testing;

import hbasefdw.endpoint.HBaseFdwCoprocessor;
import java.io.Closeable;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellComparator;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.client.RegionInfoBuilder;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.io.hfile.BlockCache;
import org.apache.hadoop.hbase.io.hfile.CacheConfig;
import org.apache.hadoop.hbase.io.hfile.HFileContextBuilder;
import org.apache.hadoop.hbase.regionserver.BloomType;
import org.apache.hadoop.hbase.regionserver.ChunkCreator;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.regionserver.HStore;
import org.apache.hadoop.hbase.regionserver.HStoreFile;
import org.apache.hadoop.hbase.regionserver.MemStoreLAB;
import org.apache.hadoop.hbase.regionserver.RegionCoprocessorHost;
import org.apache.hadoop.hbase.regionserver.RegionServerServices;
import org.apache.hadoop.hbase.regionserver.StoreFileWriter;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.hbase.util.Pair;
import org.apache.hadoop.hbase.wal.WALFactory;

/** A real HBase region with the coprocessor, in this process and in a temporary directory. */
public final class LocalRegion implements Closeable {
  private static final Configuration DEFAULTS = defaults();

  private final Configuration configuration = new Configuration(DEFAULTS);
  private final Path root;
  private final TableDescriptor table;
  private final BlockCache cache;
  private final WALFactory logs;
  private final RegionServerServices server = newServer();
  private HRegion region;
  private int filesWritten;

  public LocalRegion(TableDescriptorBuilder table) throws IOException {
    this(table, null);
  }

  public LocalRegion(TableDescriptorBuilder table, BlockCache cache) throws IOException {
    this(table, cache, settings -> {});
  }

  /** The settings stand for hbase-site.xml. The root directory is deleted at the close. */
  public LocalRegion(
      TableDescriptorBuilder table, BlockCache cache, Consumer<Configuration> settings)
      throws IOException {
    configuration.set(HConstants.HBASE_DIR, "");
    settings.accept(configuration);
    String directory = configuration.get(HConstants.HBASE_DIR);
    root =
        new Path(
            directory.isEmpty()
                ? Files.createTempDirectory("region").toUri()
                : URI.create(directory));
    this.table = table.setCoprocessor(HBaseFdwCoprocessor.class.getName()).build();
    this.cache = cache;
    configuration.set(HConstants.HBASE_DIR, root.toString());
    logs = new WALFactory(configuration, "log");
    open(RegionInfoBuilder.newBuilder(this.table.getTableName()).build());
  }

  public static TableDescriptorBuilder table(ColumnFamilyDescriptor... families) {
    TableDescriptorBuilder table = TableDescriptorBuilder.newBuilder(TableName.valueOf("t"));
    for (ColumnFamilyDescriptor family : families) {
      table.setColumnFamily(family);
    }
    return table;
  }

  public HRegion region() {
    return region;
  }

  /** Returns the settings of its server, as hbase-site.xml would give them. */
  public Configuration serverSettings() {
    return configuration;
  }

  public List<HStoreFile> files() {
    List<HStoreFile> files = new ArrayList<>();
    for (HStore store : region.getStores()) {
      files.addAll(store.getStorefiles());
    }
    return files;
  }

  public void bulkLoad(byte[] family, List<List<Cell>> files) throws IOException {
    List<Pair<byte[], String>> paths = new ArrayList<>();
    for (List<Cell> cells : files) {
      paths.add(new Pair<>(family, writeFile(family, cells).toString()));
    }
    region.bulkLoadHFiles(paths, true, null);
  }

  /** Splits as the master does, and goes on as one daughter, which refers to the parent's files. */
  public void split(byte[] row, boolean keepTop) throws IOException {
    HRegion parent = region;
    RegionInfo whole = parent.getRegionInfo();
    RegionInfo daughter =
        RegionInfoBuilder.newBuilder(whole.getTable())
            .setStartKey(keepTop ? row : whole.getStartKey())
            .setEndKey(keepTop ? whole.getEndKey() : row)
            .setRegionId(whole.getRegionId() + 1)
            .build();
    parent.flush(true);
    for (HStore store : parent.getStores()) {
      for (HStoreFile file : store.getStorefiles()) {
        HStoreFile closed =
            new HStoreFile(file.getFileInfo(), BloomType.NONE, CacheConfig.DISABLED);
        parent
            .getRegionFileSystem()
            .splitStoreFile(daughter, store.getColumnFamilyName(), closed, row, keepTop, null);
      }
    }
    parent.close();
    open(daughter);
  }

  @Override
  public void close() throws IOException {
    region.close(true);
    logs.close();
    fileSystem().delete(root, true);
  }

  private Path writeFile(byte[] family, List<Cell> cells) throws IOException {
    ColumnFamilyDescriptor settings = table.getColumnFamily(family);
    Path path = new Path(root, "bulk" + filesWritten++);
    StoreFileWriter writer =
        new StoreFileWriter.Builder(configuration, CacheConfig.DISABLED, fileSystem())
            .withFilePath(path)
            .withFileContext(
                new HFileContextBuilder()
                    .withBlockSize(settings.getBlocksize())
                    .withDataBlockEncoding(settings.getDataBlockEncoding())
                    .withCompression(settings.getCompressionType())
                    .build())
            .build();
    List<Cell> sorted = new ArrayList<>(cells);
    sorted.sort(CellComparator.getInstance());
    for (Cell cell : sorted) {
      writer.append(cell);
    }
    writer.appendFileInfo(HStoreFile.BULKLOAD_TIME_KEY, Bytes.toBytes((long) filesWritten));
    // HFileOutputFormat2 records the timestamps, but not every program does.
    if (filesWritten % 3 > 0) {
      writer.appendTrackedTimestampsToMetadata();
    }
    writer.close();
    return path;
  }

  private FileSystem fileSystem() throws IOException {
    return root.getFileSystem(configuration);
  }

  @SuppressWarnings("deprecation") // The other ways to open a region leave no room for the hooks.
  private void open(RegionInfo info) throws IOException {
    region = HRegion.createHRegion(info, root, configuration, table, logs.getWAL(info), false);
    region.setBlockCache(cache);
    region.setCoprocessorHost(new RegionCoprocessorHost(region, server, configuration));
    region.initialize();
  }

  /** All that the coprocessor asks of its server is its regions and its settings. */
  private RegionServerServices newServer() {
    return (RegionServerServices)
        Proxy.newProxyInstance(
            RegionServerServices.class.getClassLoader(),
            new Class<?>[] {RegionServerServices.class},
            (proxy, method, arguments) -> {
              switch (method.getName()) {
                case "abort":
                  throw new AssertionError("the server was aborted", (Throwable) arguments[1]);
                case "getRegions":
                  return Collections.singletonList(region);
                case "getConfiguration":
                  return configuration;
                case "hashCode":
                  return System.identityHashCode(proxy);
                case "equals":
                  return proxy == arguments[0];
                default:
                  return null;
              }
            });
  }

  private static Configuration defaults() {
    ChunkCreator.initialize(
        MemStoreLAB.CHUNK_SIZE_DEFAULT,
        false,
        0,
        0,
        0,
        null,
        MemStoreLAB.INDEX_CHUNK_SIZE_PERCENTAGE_DEFAULT);
    Configuration defaults = HBaseConfiguration.create();
    defaults.setClass("fs.file.impl", QuickFileSystem.class, FileSystem.class);
    // Hadoop's cache would hand it to a data node in this process, which cannot use it.
    defaults.setBoolean("fs.file.impl.disable.cache", true);
    defaults.setBoolean(WALFactory.WAL_ENABLED, false);
    defaults.setInt("hbase.hstore.compaction.min", 2);
    // So that even small files have index and Bloom blocks among their data blocks.
    defaults.setInt("hfile.index.block.max.size", 512);
    defaults.setInt("io.storefile.bloom.block.size", 64);
    return defaults;
  }
}
