package hbasefdw.endpoint;

import hbasefdw.observer.PageHandler;
import java.io.IOException;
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
final class Quotas {
  /** Its name changed in HBase 2.6. */
  private static final Method CHECK = findCheck("checkBatchQuota", "checkQuota");

  private Quotas() {}

  static byte[] answer(RegionCoprocessorEnvironment environment, PageHandler pages, byte[] request)
      throws IOException {
    RegionServerRpcQuotaManager manager =
        ((RegionServerServices) environment.getOnlineRegions()).getRegionServerRpcQuotaManager();
    if (manager == null || CHECK == null) {
      return pages.answer(request);
    }
    OperationQuota quota = check(manager, environment.getRegion());
    try {
      byte[] reply = pages.answer(request);
      quota.addGetResult(Result.create(new Cell[] {cellOf(reply)}));
      return reply;
    } finally {
      quota.close();
    }
  }

  private static OperationQuota check(RegionServerRpcQuotaManager manager, Region region)
      throws IOException {
    try {
      return (OperationQuota) CHECK.invoke(manager, region, OperationType.GET);
    } catch (InvocationTargetException | IllegalAccessException e) {
      throw e.getCause() instanceof IOException ? (IOException) e.getCause() : new IOException(e);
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
