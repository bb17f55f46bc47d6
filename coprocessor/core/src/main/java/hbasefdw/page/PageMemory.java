package hbasefdw.page;

import java.util.concurrent.atomic.AtomicLong;

/**
 * One page's part of the heap that all of a server's pages share.
 *
 * <p>A page gets at most half of what is left. So none waits or fails: a busy server only sends
 * smaller ones.
 */
public final class PageMemory implements AutoCloseable {
  /**
   * Granted even beyond the limit. There are no more pages at once than the server has handlers.
   */
  static final int LEAST_BYTES = 256 << 10;

  /** A page is copied about three times on its way out, so this is about an eighth of the heap. */
  private static final int HEAP_BYTES_PER_PAGE_BYTE = 32;

  private final long limit;
  private final AtomicLong usedByAll;
  private int granted;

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

  @Override
  public void close() {
    usedByAll.addAndGet(-granted);
    granted = 0;
  }
}
