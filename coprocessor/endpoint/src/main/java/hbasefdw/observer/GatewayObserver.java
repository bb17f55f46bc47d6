package hbasefdw.observer;

import java.io.IOException;
import java.util.Arrays;
import org.apache.hadoop.hbase.client.CheckAndMutate;
import org.apache.hadoop.hbase.client.CheckAndMutateResult;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.coprocessor.ObserverContext;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessorEnvironment;
import org.apache.hadoop.hbase.coprocessor.RegionObserver;
import org.apache.hadoop.hbase.regionserver.RegionScanner;
import org.apache.hadoop.hbase.regionserver.WrongRegionException;

/**
 * Serves what a Thrift gateway has no call for, and so comes in the attributes of a scan or a
 * write. Those without the attributes are untouched. Every region has this or a subclass.
 */
public class GatewayObserver implements RegionObserver {
  private static final String REQUEST = "hbase_fdw.request";
  private static final String START_KEY = "hbase_fdw.start_key";
  private static final String END_KEY = "hbase_fdw.end_key";

  private final GatewayConditions conditions = new GatewayConditions();
  private final PageHandler pages;

  public GatewayObserver(PageHandler pages) {
    this.pages = pages;
  }

  /** Such a scan shows none of the region's cells. Its page passes the hooks by itself. */
  protected static boolean asksForPage(Scan scan) {
    return scan.getAttribute(REQUEST) != null;
  }

  @Override
  public final RegionScanner postScannerOpen(
      ObserverContext<RegionCoprocessorEnvironment> context, Scan scan, RegionScanner scanner)
      throws IOException {
    return Hooks.guardedValue(
        () ->
            asksForPage(scan)
                ? new ReplyScanner(
                    scanner, conditions.mark(), () -> answer(scan, scanner.getRegionInfo()))
                : scanner);
  }

  @Override
  public final CheckAndMutateResult preCheckAndMutateAfterRowLock(
      ObserverContext<RegionCoprocessorEnvironment> context,
      CheckAndMutate change,
      CheckAndMutateResult result)
      throws IOException {
    return Hooks.guardedValue(
        () -> {
          if (!GatewayConditions.applyTo(change)) {
            return result;
          }
          boolean held = conditions.make(change, context.getEnvironment().getRegion());
          context.bypass();
          return new CheckAndMutateResult(held, null);
        });
  }

  /** The gateway goes by the first key, and so reaches a region that has split or merged since. */
  private byte[] answer(Scan scan, RegionInfo region) throws IOException {
    if (!Arrays.equals(scan.getAttribute(START_KEY), region.getStartKey())
        || !Arrays.equals(scan.getAttribute(END_KEY), region.getEndKey())) {
      throw new WrongRegionException("The keys are now in " + region.getRegionNameAsString());
    }
    return pages.answer(scan.getAttribute(REQUEST));
  }
}
