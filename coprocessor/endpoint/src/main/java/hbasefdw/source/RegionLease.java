package hbasefdw.source;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.Closeable;
import java.io.IOException;
import java.util.function.BooleanSupplier;
import org.apache.hadoop.hbase.ipc.CallerDisconnectedException;
import org.apache.hadoop.hbase.regionserver.Region;
import org.apache.hadoop.hbase.regionserver.Region.Operation;

/**
 * A page's time in a region. It holds the region's read lock, without which files may close under a
 * reader, but lets go often enough that a close or a bulk load hardly waits.
 */
public final class RegionLease implements Closeable {
  private static final long RENEWAL_NANOS = MILLISECONDS.toNanos(20);

  private final Region region;
  private final BooleanSupplier callerIsGone;
  private final long deadline;
  private long nextRenewal;
  private boolean locked;
  private boolean expired;

  public RegionLease(Region region, long millis, BooleanSupplier callerIsGone) throws IOException {
    this.region = region;
    this.callerIsGone = callerIsGone;
    this.deadline = System.nanoTime() + MILLISECONDS.toNanos(millis);
    lock();
  }

  /**
   * Looks at the clock. Sources call it after each small piece of work, whether or not that gave a
   * row. Throws once the region is closing, or the caller has gone.
   */
  void tick() throws IOException {
    long now = System.nanoTime();
    expired |= now - deadline >= 0;
    if (now - nextRenewal >= 0) {
      if (callerIsGone.getAsBoolean()) {
        throw new CallerDisconnectedException("The caller has gone");
      }
      close();
      lock();
    }
  }

  /** Whether the page should end at the next row, as of the last tick. */
  boolean isExpired() {
    return expired;
  }

  @Override
  public void close() throws IOException {
    if (locked) {
      locked = false;
      region.closeRegionOperation(Operation.SCAN);
    }
  }

  private void lock() throws IOException {
    region.startRegionOperation(Operation.SCAN);
    locked = true;
    nextRenewal = System.nanoTime() + RENEWAL_NANOS;
  }
}
