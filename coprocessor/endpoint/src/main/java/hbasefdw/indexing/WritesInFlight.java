package hbasefdw.indexing;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.apache.hadoop.hbase.RegionTooBusyException;

/**
 * The batches whose entries may be written while their cells are not yet. HBase's own row locks are
 * shared among Puts. A batch takes all its rows at once, so two never wait for each other.
 */
final class WritesInFlight {
  private final IdentityHashMap<Object, Set<ByteBuffer>> batches = new IdentityHashMap<>();

  synchronized void enter(Object batch, Set<ByteBuffer> rows, boolean isExclusive)
      throws IOException {
    if (isExclusive) {
      await(() -> batches.values().stream().allMatch(other -> Collections.disjoint(other, rows)));
    }
    batches.put(batch, rows);
  }

  synchronized void leave(Object batch) {
    if (batches.remove(batch) != null) {
      notifyAll();
    }
  }

  synchronized boolean has(byte[] row) {
    return batches.values().stream().anyMatch(rows -> rows.contains(ByteBuffer.wrap(row)));
  }

  synchronized void awaitThoseBegun() throws IOException {
    List<Object> begun = new ArrayList<>(batches.keySet());
    await(() -> begun.stream().noneMatch(batches::containsKey));
  }

  private synchronized void await(BooleanSupplier condition) throws IOException {
    long deadline = System.nanoTime() + MILLISECONDS.toNanos(2L * ServerLink.TIMEOUT_MILLIS);
    while (!condition.getAsBoolean()) {
      long left = deadline - System.nanoTime();
      if (left <= 0) {
        throw new RegionTooBusyException("Earlier writes are still being indexed");
      }
      try {
        NANOSECONDS.timedWait(this, left);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new InterruptedIOException("Interrupted while earlier writes were being indexed");
      }
    }
  }
}
