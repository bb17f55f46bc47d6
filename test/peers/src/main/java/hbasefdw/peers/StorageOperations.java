package hbasefdw.peers;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.hadoop.hbase.RegionMetrics;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.filter.RandomRowFilter;

/** Puts a table's files and cached blocks into a known state. A snapshot has its table's name. */
final class StorageOperations {
  private record Copy(String source, String target, List<Integer> keyOffsets) {}

  private final Admin admin;

  StorageOperations(Admin admin) {
    this.admin = admin;
  }

  void register(JsonLines lines) {
    lines.query("file_counts", OnTable.class, on -> fileCounts(on.name()));
    lines.command("cache_blocks", OnTable.class, on -> cacheBlocks(on.name()));
    lines.command("evict_blocks", OnTable.class, on -> admin.clearBlockCache(on.name()));
    lines.command("snapshot", OnTable.class, on -> snapshot(on.table()));
    lines.command("restore", OnTable.class, this::restore);
    lines.command("bulk_copy", Copy.class, this::bulkCopy);
  }

  private List<Integer> fileCounts(TableName table) throws IOException {
    List<Integer> counts = new ArrayList<>();
    for (ServerName server : admin.getRegionServers()) {
      for (RegionMetrics region : admin.getRegionMetrics(server, table)) {
        counts.add(region.getStoreFileCount());
      }
    }
    return counts;
  }

  /** Has the regions read every block, and send no row. */
  private void cacheBlocks(TableName name) throws IOException {
    Scan scan = new Scan().setCacheBlocks(true).setFilter(new RandomRowFilter(-1));
    try (Table table = admin.getConnection().getTable(name);
        ResultScanner rows = table.getScanner(scan)) {
      rows.next();
    }
  }

  private void snapshot(String table) throws IOException {
    admin.deleteSnapshots(Pattern.compile(Pattern.quote(table)));
    admin.snapshot(table, TableName.valueOf(table));
  }

  private void restore(OnTable on) throws IOException {
    if (admin.isTableEnabled(on.name())) {
      admin.disableTable(on.name());
    }
    admin.restoreSnapshot(on.table(), /* takeFailSafeSnapshot= */ false);
    admin.enableTable(on.name());
  }

  private void bulkCopy(Copy copy) throws IOException {
    snapshot(copy.source());
    var loader = new BulkLoader(admin.getConnection(), TableName.valueOf(copy.target()));
    for (int offset : copy.keyOffsets()) {
      loader.addSnapshot(copy.source(), offset);
    }
    loader.load();
    admin.deleteSnapshot(copy.source());
  }
}
