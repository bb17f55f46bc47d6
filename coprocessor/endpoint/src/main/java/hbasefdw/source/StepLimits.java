package hbasefdw.source;

import static org.apache.hadoop.hbase.regionserver.ScannerContext.LimitScope.BETWEEN_CELLS;

import java.lang.reflect.Method;
import java.util.Arrays;
import org.apache.hadoop.hbase.regionserver.RegionScanner;
import org.apache.hadoop.hbase.regionserver.ScannerContext;
import org.apache.hadoop.hbase.util.EnvironmentEdgeManager;

/** Bounds one step of a scanner, which would otherwise cross any number of huge or dead cells. */
public final class StepLimits {
  private static final long MAX_CELL_BYTES = 1 << 20;
  private static final long MAX_BLOCK_BYTES = 4 << 20;
  private static final long MAX_MILLIS = 20;

  /** HBase 2.6 gave it one more parameter, the limit on blocks. */
  private static final Method SET_SIZE_LIMIT =
      Arrays.stream(ScannerContext.Builder.class.getMethods())
          .filter(method -> method.getName().equals("setSizeLimit"))
          .findFirst()
          .orElseThrow(() -> new LinkageError("this HBase cannot limit a scanner's step"));

  private static final Object[] SIZE_LIMITS =
      Arrays.copyOf(
          new Object[] {BETWEEN_CELLS, MAX_CELL_BYTES, MAX_CELL_BYTES, MAX_BLOCK_BYTES},
          SET_SIZE_LIMIT.getParameterCount());

  private StepLimits() {}

  public static ScannerContext of(RegionScanner scanner) {
    ScannerContext.Builder limits =
        ScannerContext.newBuilder()
            .setBatchLimit(scanner.getBatch())
            .setTimeLimit(BETWEEN_CELLS, EnvironmentEdgeManager.currentTime() + MAX_MILLIS);
    try {
      SET_SIZE_LIMIT.invoke(limits, SIZE_LIMITS);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("this HBase cannot limit a scanner's step", e);
    }
    return limits.build();
  }
}
