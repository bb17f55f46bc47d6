package hbasefdw.peers;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Threads that make plain Puts until they are stopped. Writer w's n-th row has the key "n-w", with
 * d:a = n % 10 and d:b = w. With each, it sets one of those cells in a row that all writers share.
 */
final class BusyWriters {
  private static final byte[] FAMILY = Bytes.toBytes("d");

  private record Start(String table, int writers) {}

  private record Nothing() {}

  private final Connection connection;
  private final List<AtomicInteger> acknowledged = new ArrayList<>();
  private final List<FutureTask<Void>> writers = new ArrayList<>();
  private volatile boolean isStopping;

  BusyWriters(Connection connection) {
    this.connection = connection;
  }

  void register(JsonLines lines) {
    lines.command("start_writers", Start.class, this::start);
    lines.query(
        "acknowledged_rows",
        Nothing.class,
        nothing -> acknowledged.stream().map(AtomicInteger::get).toList());
    lines.command("stop_writers", Nothing.class, nothing -> stop());
  }

  private void start(Start start) {
    for (int i = 0; i < start.writers(); i++) {
      int writer = i;
      var rows = new AtomicInteger();
      var task = new FutureTask<>(() -> write(TableName.valueOf(start.table()), writer, rows));
      acknowledged.add(rows);
      writers.add(task);
      var thread = new Thread(task);
      thread.setDaemon(true);
      thread.start();
    }
  }

  private Void write(TableName name, int writer, AtomicInteger rows) throws IOException {
    try (Table table = connection.getTable(name)) {
      for (int n = 0; !isStopping; n = rows.incrementAndGet()) {
        Put own = new Put(Bytes.toBytes(n + "-" + writer));
        table.put(withCell(withCell(own, "a", n % 10), "b", writer));
        Put shared = new Put(Bytes.toBytes(n + "-shared"));
        table.put(withCell(shared, writer % 2 == 0 ? "a" : "b", 100 + writer % 8));
      }
    }
    return null;
  }

  private static Put withCell(Put put, String qualifier, int value) {
    return put.addColumn(FAMILY, Bytes.toBytes(qualifier), Bytes.toBytes(String.valueOf(value)));
  }

  /** Throws if a writer gave up. */
  private void stop() throws ExecutionException, InterruptedException {
    isStopping = true;
    for (FutureTask<Void> writer : writers) {
      writer.get();
    }
  }
}
