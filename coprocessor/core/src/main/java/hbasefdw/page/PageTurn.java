package hbasefdw.page;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.util.NavigableSet;
import java.util.concurrent.atomic.AtomicLong;

/**
 * One page's place among the few that a server computes at once.
 *
 * <p>A waiting page holds a handler too, so the line is short, and the rest are turned away. It is
 * in the order of the pages' first attempts, so one that comes again cannot be starved.
 */
public final class PageTurn implements AutoCloseable {
  private final AtomicLong running;
  private final NavigableSet<Long> line;
  private boolean isTaken;

  /** All of a server's pages share these two. The line is also the lock. */
  public PageTurn(AtomicLong running, NavigableSet<Long> line) {
    this.running = running;
    this.line = line;
  }

  /** Returns false if the page is turned away. */
  public boolean take(int maxRunning, long millisWaited, long patienceMillis)
      throws InterruptedException {
    long now = System.nanoTime();
    long deadline = now + MILLISECONDS.toNanos(patienceMillis);
    long place = now - MILLISECONDS.toNanos(millisWaited);
    synchronized (line) {
      while (!line.add(place)) {
        place++;
      }
      try {
        if (line.size() > Math.max(maxRunning - running.get(), 0) + Math.max(maxRunning / 2, 1)) {
          line.pollLast();
          line.notifyAll();
        }
        while (line.contains(place)) {
          if (running.get() < maxRunning && line.first() == place) {
            running.incrementAndGet();
            isTaken = true;
            return true;
          }
          long left = deadline - System.nanoTime();
          if (left <= 0) {
            return false;
          }
          NANOSECONDS.timedWait(line, left);
        }
        return false;
      } finally {
        line.remove(place);
        line.notifyAll();
      }
    }
  }

  @Override
  public void close() {
    if (isTaken) {
      isTaken = false;
      synchronized (line) {
        running.decrementAndGet();
        line.notifyAll();
      }
    }
  }
}
