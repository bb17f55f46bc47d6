package hbasefdw.endpoint;

import hbasefdw.indexing.Indexing;
import hbasefdw.page.PageMemory;
import hbasefdw.page.PageTask;
import hbasefdw.page.PlanException;
import hbasefdw.source.PageReader;
import hbasefdw.source.RegionCache;
import hbasefdw.source.RegionCuts;
import hbasefdw.source.RegionLease;
import hbasefdw.source.RowTooLargeException;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessorEnvironment;
import org.apache.hadoop.hbase.ipc.RpcCall;
import org.apache.hadoop.hbase.ipc.RpcServer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers one request. It stays on the handler's thread, which carries the caller's identity. */
final class PageCall {
  private static final Logger LOG = LoggerFactory.getLogger(PageCall.class);

  /** A page occupies one of the few handlers that all of the server's clients share. */
  private static final long MAX_PAGE_MILLIS = 2000;

  private PageCall() {}

  /** Throws only HBase's own exceptions, whose classes tell the client whether to retry. */
  static byte[] answer(
      RegionCoprocessorEnvironment environment,
      RegionCache cache,
      Indexing indexing,
      byte[] request)
      throws IOException {
    try (PageMemory memory = memoryForPage(environment)) {
      PageTask task = PageTask.parse(request, memory::reserve);
      if (task.isProbe()) {
        return PageTask.probeReply(task.comparesJar() ? NewerJar.digest(environment) : "");
      }
      return task.indexTask() == null
          ? readPage(environment, cache, task)
          : task.finish(indexing.takeStep(task, millisFor(task)));
    } catch (PlanException e) {
      return PageTask.unsupported(e.getMessage());
    } catch (RowTooLargeException e) {
      return PageTask.failed(e.getMessage());
    } catch (RuntimeException | Error e) {
      // HBase would send these as a plain IOException, which invites retries.
      LOG.error("hbase_fdw could not compute a page", e);
      return PageTask.failed(e.toString());
    }
  }

  private static PageMemory memoryForPage(RegionCoprocessorEnvironment environment) {
    // HBase shares this map among all coprocessors of one name, whichever jar they are from.
    Object used =
        environment.getSharedData().computeIfAbsent("page bytes", key -> new AtomicLong());
    return new PageMemory(Runtime.getRuntime().maxMemory(), (AtomicLong) used);
  }

  private static long millisFor(PageTask task) {
    long millis = Math.min(task.budgetMillis(), MAX_PAGE_MILLIS);
    // The other half is for building and sending the reply.
    return RpcServer.getCurrentCall()
        .map(call -> Math.min(millis, (call.getDeadline() - System.currentTimeMillis()) / 2))
        .orElse(millis);
  }

  private static byte[] readPage(
      RegionCoprocessorEnvironment environment, RegionCache cache, PageTask task)
      throws IOException {
    Optional<RpcCall> call = RpcServer.getCurrentCall();
    try (RegionLease lease =
        new RegionLease(
            environment.getRegion(),
            millisFor(task),
            () -> call.isPresent() && call.get().disconnectSince() >= 0)) {
      if (task.cutsWanted() > 0) {
        return PageTask.cutsReply(
            RegionCuts.of(environment.getRegion(), task.cutsWanted()),
            Runtime.getRuntime().availableProcessors());
      }
      return task.finish(new PageReader(environment, cache, task, lease).read());
    }
  }
}
