package hbasefdw.endpoint;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellBuilderFactory;
import org.apache.hadoop.hbase.CellBuilderType;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessorEnvironment;
import org.apache.hadoop.hbase.quotas.OperationQuota;
import org.apache.hadoop.hbase.quotas.OperationQuota.OperationType;
import org.apache.hadoop.hbase.quotas.RegionServerRpcQuotaManager;
import org.apache.hadoop.hbase.regionserver.Region;
import org.apache.hadoop.hbase.regionserver.RegionServerServices;

/** HBase throttles no Endpoint, so a page has itself counted as a Get of its reply. */
final class PageQuota implements AutoCloseable {
  /** Its name changed in HBase 2.6. */
  private static final Method CHECK = findCheck("checkBatchQuota", "checkQuota");

  private static final int LEAST_BYTES = 16 << 10;

  private final RegionCoprocessorEnvironment environment;

  /** Null unless the page has been admitted under one. */
  private OperationQuota quota;

  PageQuota(RegionCoprocessorEnvironment environment) {
    this.environment = environment;
  }

  /**
   * Returns how many of the bytes are left, since a debt would hold up the quota's other users.
   *
   * @throws UncheckedIOException if the page is throttled
   */
  int admit(int bytes) {
    RegionServerRpcQuotaManager manager =
        ((RegionServerServices) environment.getOnlineRegions()).getRegionServerRpcQuotaManager();
    if (manager == null || CHECK == null) {
      return bytes;
    }
    try {
      quota = (OperationQuota) CHECK.invoke(manager, environment.getRegion(), OperationType.GET);
    } catch (InvocationTargetException | IllegalAccessException e) {
      throw new UncheckedIOException(
          e.getCause() instanceof IOException ? (IOException) e.getCause() : new IOException(e));
    }
    return (int) Math.min(bytes, Math.max(quota.getReadAvailable(), LEAST_BYTES));
  }

  void charge(byte[] reply) {
    if (quota != null) {
      quota.addGetResult(Result.create(new Cell[] {cellOf(reply)}));
    }
  }

  @Override
  public void close() {
    if (quota != null) {
      quota.close();
    }
  }

  private static Cell cellOf(byte[] value) {
    return CellBuilderFactory.create(CellBuilderType.SHALLOW_COPY)
        .setRow(new byte[1])
        .setType(Cell.Type.Put)
        .setValue(value)
        .build();
  }

  private static Method findCheck(String... names) {
    for (String name : names) {
      try {
        return RegionServerRpcQuotaManager.class.getMethod(name, Region.class, OperationType.class);
      } catch (NoSuchMethodException expected) {
        // It may have the next.
      }
    }
    return null;
  }
}
