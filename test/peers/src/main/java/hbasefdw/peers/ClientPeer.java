package hbasefdw.peers;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.BufferedMutator;
import org.apache.hadoop.hbase.client.BufferedMutatorParams;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.RetriesExhaustedException;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * A program written for the benchmark's orders with HBase's Java client. It reads and writes the
 * same cells as the foreign table, and the same files as COPY.
 */
public final class ClientPeer {
  private static final byte[] FAMILY = Bytes.toBytes("d");
  private static final OrderColumn[] COLUMNS = OrderColumn.values();
  private static final int KEY_PARTS = 3;
  private static final String NULL = "\\N";
  private static final int BUFFER_BYTES = 4 << 20;
  private static final int SCAN_CACHING_ROWS = 10_000;

  private record Lookup(String table, List<String> key) {}

  private record Gets(String table, List<List<String>> keys, int millisBetween) {}

  private record Transfer(String table, String file) {}

  private final Connection connection;

  private ClientPeer(Connection connection) {
    this.connection = connection;
  }

  public static void main(String[] args) throws IOException {
    try (Connection connection = ConnectionFactory.createConnection()) {
      var peer = new ClientPeer(connection);
      var lines = new JsonLines();
      lines.query("get", Lookup.class, peer::get);
      lines.query("time_gets", Gets.class, peer::timeGets);
      lines.query("export", Transfer.class, peer::export);
      lines.query("load", Transfer.class, peer::load);
      lines.serve();
    }
  }

  private TimedAnswer get(Lookup lookup) throws IOException {
    try (Table table = connection.getTable(TableName.valueOf(lookup.table()))) {
      byte[] key = rowKey(lookup.key());
      long start = System.nanoTime();
      return TimedAnswer.since(start, List.of(Arrays.asList(decode(table.get(new Get(key))))));
    }
  }

  /**
   * Each starts on time, however late the others are, so a stall counts for all that it delays. One
   * that the client gave up on has no time.
   */
  private List<Double> timeGets(Gets gets) throws InterruptedException, ExecutionException {
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      List<Future<TimedAnswer>> answers = new ArrayList<>();
      for (List<String> key : gets.keys()) {
        answers.add(threads.submit(() -> get(new Lookup(gets.table(), key))));
        Thread.sleep(gets.millisBetween());
      }
      List<Double> times = new ArrayList<>();
      for (Future<TimedAnswer> answer : answers) {
        try {
          times.add(answer.get().milliseconds());
        } catch (ExecutionException e) {
          if (!(e.getCause() instanceof RetriesExhaustedException)) {
            throw e;
          }
        }
      }
      return times;
    } finally {
      threads.shutdown();
    }
  }

  private TimedAnswer export(Transfer transfer) throws IOException {
    long start = System.nanoTime();
    Scan scan =
        new Scan()
            .setCaching(SCAN_CACHING_ROWS)
            .setMaxResultSize(BUFFER_BYTES)
            .setAsyncPrefetch(true);
    try (Table table = connection.getTable(TableName.valueOf(transfer.table()));
        ResultScanner rows = table.getScanner(scan);
        Writer file = Files.newBufferedWriter(Path.of(transfer.file()))) {
      var line = new StringBuilder();
      for (Result row : rows) {
        line.setLength(0);
        for (Object value : decode(row)) {
          CellType.print(value == null ? NULL : value, line);
          line.append('\t');
        }
        line.setCharAt(line.length() - 1, '\n');
        file.append(line);
      }
    }
    return TimedAnswer.since(start, List.of());
  }

  private TimedAnswer load(Transfer transfer) throws IOException {
    long start = System.nanoTime();
    var parameters =
        new BufferedMutatorParams(TableName.valueOf(transfer.table()))
            .writeBufferSize(BUFFER_BYTES);
    try (BufferedMutator table = connection.getBufferedMutator(parameters);
        BufferedReader file = Files.newBufferedReader(Path.of(transfer.file()))) {
      for (String line = file.readLine(); line != null; line = file.readLine()) {
        table.mutate(encode(Arrays.asList(line.split("\t", -1))));
      }
    }
    return TimedAnswer.since(start, List.of());
  }

  private static byte[] rowKey(List<String> values) {
    return Bytes.add(
        CellType.INT.parse(values.get(0)),
        CellType.TIMESTAMP.parse(values.get(1)),
        CellType.LONG.parse(values.get(2)));
  }

  private static Put encode(List<String> values) {
    var put = new Put(rowKey(values), true);
    for (int i = 0; i < COLUMNS.length; i++) {
      String value = values.get(KEY_PARTS + i);
      if (!value.equals(NULL)) {
        put.addColumn(FAMILY, COLUMNS[i].qualifier, COLUMNS[i].type.parse(value));
      }
    }
    return put;
  }

  private static Object[] decode(Result row) {
    var values = new Object[KEY_PARTS + COLUMNS.length];
    byte[] key = row.getRow();
    values[0] = CellType.INT.decode(key, 0, Integer.BYTES);
    values[1] = CellType.TIMESTAMP.decode(key, Integer.BYTES, Long.BYTES);
    values[2] = CellType.LONG.decode(key, Integer.BYTES + Long.BYTES, Long.BYTES);
    for (Cell cell : row.rawCells()) {
      int i = 0;
      while (!CellUtil.matchingQualifier(cell, COLUMNS[i].qualifier)) {
        i++;
      }
      values[KEY_PARTS + i] =
          COLUMNS[i].type.decode(
              cell.getValueArray(), cell.getValueOffset(), cell.getValueLength());
    }
    return values;
  }
}
