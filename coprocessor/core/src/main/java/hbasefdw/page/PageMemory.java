package hbasefdw.page;

import hbasefdw.page.LargeRowException.Remedy;
import java.util.concurrent.atomic.AtomicLong;

/**
 * One page's part of the heap that all of a server's pages share.
 *
 * <p>A page gets at most half of what is left. So none waits or fails: a busy server only sends
 * smaller ones. Only a large row, which cannot be divided, may have to come again later.
 */
public final class PageMemory implements AutoCloseable {
  private static final int MAX_ROW_MEGABYTES = 64;

  /** Granted even beyond the limit. PageTurn bounds the number of pages. */
  static final int LEAST_BYTES = 256 << 10;

  /** A page is copied about three times on its way out. */
  private static final int HEAP_BYTES_PER_PAGE_BYTE = 4;

  private final long limit;
  private final AtomicLong usedByAll;
  private long granted;
  private long rowBytes;

  /** {@code heapBytes} is the part of the heap that pages may fill. */
  public PageMemory(long heapBytes, AtomicLong usedByAll) {
    this.limit = heapBytes / HEAP_BYTES_PER_PAGE_BYTE;
    this.usedByAll = usedByAll;
  }

  /** Returns how many of the wanted bytes the page may have. */
  public int reserve(int wanted) {
    while (true) {
      long before = usedByAll.get();
      int bytes = (int) Math.min(wanted, Math.max((limit - before) / 2, LEAST_BYTES));
      if (usedByAll.compareAndSet(before, before + bytes)) {
        granted += bytes;
        return bytes;
      }
    }
  }

  /** One page at a time may go beyond the limit for this, so that each gets its turn. */
  public void holdRowOf(long bytes) {
    if (bytes > MAX_ROW_MEGABYTES << 20) {
      throw new LargeRowException("a row has over " + MAX_ROW_MEGABYTES + " MB", Remedy.PLAIN_SCAN);
    }
    long more = bytes - rowBytes;
    if (more <= 0) {
      return;
    }
    while (true) {
      long before = usedByAll.get();
      if (before - granted > Math.max(limit, LEAST_BYTES)) {
        throw new LargeRowException(
            "Other pages hold the memory that a large row needs", Remedy.RETRY);
      }
      if (usedByAll.compareAndSet(before, before + more)) {
        granted += more;
        rowBytes = bytes;
        return;
      }
    }
  }

  @Override
  public void close() {
    usedByAll.addAndGet(-granted);
    granted = 0;
    rowBytes = 0;
  }
}
