package hbasefdw.peers;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Append;
import org.apache.hadoop.hbase.client.CheckAndMutate;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.security.access.Permission;
import org.apache.hadoop.hbase.security.visibility.Authorizations;
import org.apache.hadoop.hbase.security.visibility.CellVisibility;
import org.apache.hadoop.hbase.util.Bytes;

/** Writes, deletes and reads cells. */
@SuppressWarnings("ArrayRecordComponent") // These records are never compared.
final class CellOperations {
  private record CellData(
      byte[] row, byte[] family, byte[] qualifier, byte[] value, Long timestamp) {}

  private record Puts(
      String table, List<CellData> cells, List<String> readers, Long ttlMs, String visibility) {}

  private record Deletion(
      String table,
      byte[] row,
      byte[] family,
      byte[] qualifier,
      Long timestamp,
      boolean oneVersion) {}

  private record Change(String table, byte[] row, byte[] family, byte[] qualifier, byte[] value) {}

  private record ScanOptions(String table, int versions, List<String> authorizations) {}

  private final Connection connection;

  CellOperations(Connection connection) {
    this.connection = connection;
  }

  void register(JsonLines lines) {
    lines.command("put", Puts.class, this::put);
    lines.command("delete", Deletion.class, this::delete);
    lines.command("increment", Change.class, this::increment);
    lines.command("append", Change.class, this::append);
    lines.command("put_if_missing", Change.class, this::putIfMissing);
    lines.query("scan", ScanOptions.class, this::scan);
  }

  private void put(Puts puts) throws IOException {
    Map<byte[], Put> rows = new TreeMap<>(Bytes.BYTES_COMPARATOR);
    for (CellData cell : puts.cells()) {
      rows.computeIfAbsent(cell.row(), Put::new)
          .addColumn(cell.family(), cell.qualifier(), orLatest(cell.timestamp()), cell.value());
    }
    Map<String, Permission> cellAcl = new TreeMap<>();
    puts.readers().forEach(user -> cellAcl.put(user, new Permission(Permission.Action.READ)));
    for (Put put : rows.values()) {
      if (!cellAcl.isEmpty()) {
        put.setACL(cellAcl);
      }
      if (puts.visibility() != null) {
        put.setCellVisibility(new CellVisibility(puts.visibility()));
      }
      if (puts.ttlMs() != null) {
        put.setTTL(puts.ttlMs());
      }
    }
    try (Table table = open(puts.table())) {
      table.put(new ArrayList<>(rows.values()));
    }
  }

  private void delete(Deletion deletion) throws IOException {
    long timestamp = orLatest(deletion.timestamp());
    var delete = new Delete(deletion.row(), timestamp);
    if (deletion.qualifier() != null && deletion.oneVersion()) {
      delete.addColumn(deletion.family(), deletion.qualifier(), timestamp);
    } else if (deletion.qualifier() != null) {
      delete.addColumns(deletion.family(), deletion.qualifier(), timestamp);
    } else if (deletion.family() != null && deletion.oneVersion()) {
      delete.addFamilyVersion(deletion.family(), timestamp);
    } else if (deletion.family() != null) {
      delete.addFamily(deletion.family(), timestamp);
    }
    try (Table table = open(deletion.table())) {
      table.delete(delete);
    }
  }

  private void increment(Change change) throws IOException {
    try (Table table = open(change.table())) {
      table.incrementColumnValue(
          change.row(), change.family(), change.qualifier(), Bytes.toLong(change.value()));
    }
  }

  private void append(Change change) throws IOException {
    try (Table table = open(change.table())) {
      table.append(
          new Append(change.row()).addColumn(change.family(), change.qualifier(), change.value()));
    }
  }

  private void putIfMissing(Change change) throws IOException {
    Put put = new Put(change.row()).addColumn(change.family(), change.qualifier(), change.value());
    try (Table table = open(change.table())) {
      table.checkAndMutate(
          CheckAndMutate.newBuilder(change.row())
              .ifNotExists(change.family(), change.qualifier())
              .build(put));
    }
  }

  private List<CellData> scan(ScanOptions options) throws IOException {
    List<CellData> cells = new ArrayList<>();
    Scan scan = new Scan().readVersions(options.versions());
    if (!options.authorizations().isEmpty()) {
      scan.setAuthorizations(new Authorizations(options.authorizations()));
    }
    try (Table table = open(options.table());
        ResultScanner scanner = table.getScanner(scan)) {
      for (Result row : scanner) {
        for (Cell cell : row.rawCells()) {
          cells.add(
              new CellData(
                  CellUtil.cloneRow(cell),
                  CellUtil.cloneFamily(cell),
                  CellUtil.cloneQualifier(cell),
                  CellUtil.cloneValue(cell),
                  cell.getTimestamp()));
        }
      }
    }
    return cells;
  }

  private Table open(String table) throws IOException {
    return connection.getTable(TableName.valueOf(table));
  }

  private static long orLatest(Long timestamp) {
    return requireNonNullElse(timestamp, HConstants.LATEST_TIMESTAMP);
  }
}
