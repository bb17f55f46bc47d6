package hbasefdw.observer;

import java.util.concurrent.ThreadLocalRandom;

/**
 * The nonces of a region's latest conditional writes. A mark counts the writes, from a random
 * start, so one from before the region reopened is as good as too old. Thread-safe.
 */
final class RecentWrites {
  private static final int REMEMBERED = 8192;

  private final long firstMark = ThreadLocalRandom.current().nextLong(Long.MAX_VALUE / 2);
  private long mark = firstMark;

  /** Null until there is one, as in most regions. */
  private long[] nonces;

  synchronized long mark() {
    return mark;
  }

  synchronized void add(long nonce) {
    if (nonces == null) {
      nonces = new long[REMEMBERED];
    }
    nonces[(int) (mark++ % REMEMBERED)] = nonce;
  }

  synchronized boolean remembersAllSince(long since) {
    return since >= oldestMark() && since <= mark;
  }

  synchronized boolean has(long nonce, long since) {
    for (long at = remembersAllSince(since) ? since : oldestMark(); at < mark; at++) {
      if (nonces[(int) (at % REMEMBERED)] == nonce) {
        return true;
      }
    }
    return false;
  }

  private long oldestMark() {
    return Math.max(firstMark, mark - REMEMBERED);
  }
}
