package hbasefdw.operator;

import static java.nio.charset.StandardCharsets.UTF_8;

import hbasefdw.page.PageTask;
import hbasefdw.page.Pages;
import hbasefdw.page.PlanException;
import hbasefdw.page.RawBatch;
import hbasefdw.plan.Type.Kind;
import hbasefdw.vector.Times;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** What a region spends on each row of a scan, from compiling the plan to writing the replies. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 3, time = 1)
@Fork(value = 1, jvmArgs = "-Xmx1g")
public class KernelBenchmark {
  private static final int BATCHES_PER_CHUNK = 16;

  @Param({
    "count",
    "by_status",
    "by_month",
    "top_customers",
    "distinct_customers",
    "tpch_q1",
    "tpch_q6"
  })
  public String query;

  @Param("16777216")
  public int pageBytes;

  private final List<DecodedColumn> columns = new ArrayList<>();
  private final List<RawBatch> batches = new ArrayList<>();
  private Workload workload;
  private byte[] request;

  @Setup
  public void makeRows() {
    workload = new Workload(query);
    request =
        Pages.request(workload.plan.toBuilder(), pageBytes, Pages.UNLIMITED).build().toByteArray();
    for (int i = 0; i < workload.columns.size(); i++) {
      columns.add(
          new DecodedColumn(workload.kindOf(i), workload.columns.get(i), BATCHES_PER_CHUNK));
    }
    for (int row = 0; row < Workload.ROWS; row++) {
      if (row % RawBatch.CAPACITY == 0) {
        batches.add(new RawBatch(columns.size()));
      }
      addRow(batches.get(batches.size() - 1), row);
    }
    workload.columns.clear();
  }

  private void addRow(RawBatch batch, int row) {
    batch.beginRow(ByteBuffer.allocate(Integer.BYTES).putInt(row).array(), 0, Integer.BYTES);
    for (int slot = 0; slot < columns.size(); slot++) {
      Object value = workload.columns.get(slot).get(row);
      if (value != null) {
        byte[] cell = toBytes(workload.kindOf(slot), value);
        batch.setCell(slot, cell, 0, cell.length);
      }
    }
  }

  /** As HBase's Bytes.toBytes does, with times in milliseconds since 1970. */
  private static byte[] toBytes(Kind kind, Object value) {
    ByteBuffer word = ByteBuffer.allocate(kind == Kind.INT4 ? Integer.BYTES : Long.BYTES);
    long epoch = Times.EPOCH_DAY * Times.MICROS_PER_DAY;
    switch (kind) {
      case INT4:
        return word.putInt(((Long) value).intValue()).array();
      case INT8:
        return word.putLong((Long) value).array();
      case DATE:
        return word.putLong((epoch + (Long) value * Times.MICROS_PER_DAY) / 1000).array();
      case TIMESTAMPTZ:
        return word.putLong((epoch + (Long) value) / 1000).array();
      case FLOAT8:
        return word.putDouble((Double) value).array();
      case NUMERIC:
        byte[] digits = ((BigDecimal) value).unscaledValue().toByteArray();
        ByteBuffer number = ByteBuffer.allocate(Integer.BYTES + digits.length);
        return number.putInt(((BigDecimal) value).scale()).put(digits).array();
      default:
        return ((String) value).getBytes(UTF_8);
    }
  }

  /** The operators alone, as with the column cache. Returns the bytes of the replies. */
  @Benchmark
  @OperationsPerInvocation(Workload.ROWS)
  public long fromDecodedColumns() {
    long bytes = 0;
    for (int row = 0; row < Workload.ROWS; ) {
      DecodedPage page = new DecodedPage(workload.plan, columns, pageBytes);
      row = page.read(row, Workload.ROWS);
      bytes += page.finish().length;
    }
    return bytes;
  }

  /** The decoders and the operators. A batch that fills a page starts the next as well. */
  @Benchmark
  @OperationsPerInvocation(Workload.ROWS)
  public long fromCells() throws PlanException {
    long bytes = 0;
    PageTask task = PageTask.parse(request);
    for (RawBatch batch : batches) {
      if (task.accept(batch) < batch.size()) {
        bytes += Pages.finish(task, 0).length;
        task = PageTask.parse(request);
        task.accept(batch);
      }
    }
    return bytes + Pages.finish(task, 0).length;
  }

  /** What every page costs before its first row: this one is for a plan, and not for a row. */
  @Benchmark
  public PageTask compile() throws PlanException {
    return PageTask.parse(request);
  }
}
