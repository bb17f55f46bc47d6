package hbasefdw.indexing;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import hbasefdw.observer.GatewayObserver;
import hbasefdw.observer.Hooks;
import hbasefdw.observer.PageHandler;
import hbasefdw.source.RowRange;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.client.CheckAndMutate;
import org.apache.hadoop.hbase.client.CheckAndMutateResult;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.coprocessor.ObserverContext;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessorEnvironment;
import org.apache.hadoop.hbase.regionserver.MiniBatchOperationInProgress;
import org.apache.hadoop.hbase.regionserver.Region;
import org.apache.hadoop.hbase.regionserver.Store;
import org.apache.hadoop.hbase.regionserver.StoreFile;
import org.apache.hadoop.hbase.regionserver.compactions.CompactionLifeCycleTracker;
import org.apache.hadoop.hbase.regionserver.compactions.CompactionRequest;
import org.apache.hadoop.hbase.util.Pair;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The hooks of a table of entries. They keep users out, and sweep after a major compaction. */
final class EntryObserver extends GatewayObserver {
  private static final Logger LOG = LoggerFactory.getLogger(EntryObserver.class);

  /** One at a time, on a thread that ends when there is none. */
  private static final ThreadPoolExecutor SWEEPS =
      new ThreadPoolExecutor(
          0, 1, 0, NANOSECONDS, new LinkedBlockingQueue<>(), EntryObserver::newThread);

  private final Region region;
  private final ServerLink link;
  private final AtomicBoolean isSweepWaiting = new AtomicBoolean();
  private final Runnable sweep = this::sweepQuietly;

  EntryObserver(PageHandler pages, Region region, ServerLink link) {
    super(pages);
    this.region = region;
    this.link = link;
  }

  @Override
  public void preGetOp(
      ObserverContext<RegionCoprocessorEnvironment> context, Get get, List<Cell> result)
      throws IOException {
    Hooks.guarded(Rights::requireSuperuser);
  }

  @Override
  public void preScannerOpen(ObserverContext<RegionCoprocessorEnvironment> context, Scan scan)
      throws IOException {
    if (!asksForPage(scan)) {
      Hooks.guarded(Rights::requireSuperuser);
    }
  }

  @Override
  public void preBatchMutate(
      ObserverContext<RegionCoprocessorEnvironment> context,
      MiniBatchOperationInProgress<Mutation> batch)
      throws IOException {
    Hooks.guarded(Rights::requireSuperuser);
  }

  /** Its outcome would tell whether an entry exists. */
  @Override
  public CheckAndMutateResult preCheckAndMutate(
      ObserverContext<RegionCoprocessorEnvironment> context,
      CheckAndMutate change,
      CheckAndMutateResult result)
      throws IOException {
    Hooks.guarded(Rights::requireSuperuser);
    return result;
  }

  @Override
  public void preBulkLoadHFile(
      ObserverContext<RegionCoprocessorEnvironment> context, List<Pair<byte[], String>> files)
      throws IOException {
    Hooks.guarded(Rights::requireSuperuser);
  }

  @Override
  public void postCompact(
      ObserverContext<RegionCoprocessorEnvironment> context,
      Store store,
      StoreFile result,
      CompactionLifeCycleTracker tracker,
      CompactionRequest request) {
    Hooks.quietly(
        () -> {
          if (request != null && request.isMajor() && !isSweepWaiting.getAndSet(true)) {
            SWEEPS.execute(sweep);
          }
        });
  }

  @Override
  public void postClose(ObserverContext<RegionCoprocessorEnvironment> context, boolean isAborted) {
    Hooks.quietly(() -> SWEEPS.remove(sweep));
  }

  private static Thread newThread(Runnable work) {
    Thread thread = new Thread(work, "hbase_fdw-sweep");
    thread.setDaemon(true);
    return thread;
  }

  private void sweepQuietly() {
    Hooks.quietly(this::sweep);
  }

  /** It rests for as long as it works, and gives up if anything is in its way. */
  private void sweep() {
    try {
      isSweepWaiting.set(false);
      Sweeper sweeper = new Sweeper(region, link);
      RowRange left = RowRange.of(region.getRegionInfo());
      while (!left.isEmpty()) {
        long start = System.nanoTime();
        byte[] last = sweeper.step(left, true, key -> {});
        if (last == null) {
          break;
        }
        left = left.above(last);
        NANOSECONDS.sleep(System.nanoTime() - start);
      }
    } catch (IOException | InterruptedException e) {
      LOG.info(
          "hbase_fdw left spare entries in {}: {}",
          region.getRegionInfo().getTable(),
          e.toString());
    }
  }
}
