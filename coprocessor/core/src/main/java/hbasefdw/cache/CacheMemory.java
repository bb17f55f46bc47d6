package hbasefdw.cache;

import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/**
 * Decides what stays in a region server's column cache. Callers synchronize on it.
 *
 * <p>What has been used again is protected, up to most of the limit, and a newcomer can displace
 * only the rest. So one large scan evicts nothing that dashboards reuse. Nor does it evict its own
 * chunks, only to build more: nothing gives way until it has lain unused for a while.
 */
public final class CacheMemory {
  private static final double PROTECTED_SHARE = 0.8;
  private static final long MIN_IDLE_NANOS = TimeUnit.SECONDS.toNanos(30);

  /** A chunk's keys, or one of its columns. */
  static final class Claim {
    private final long size;
    private final Runnable eviction;
    private long lastUse;

    /** The eviction must release the claim. */
    Claim(long size, Runnable eviction) {
      this.size = size;
      this.eviction = eviction;
    }
  }

  private final long limit;
  private final AtomicLong used;
  private final LongSupplier nanoClock;

  // Both start with the least recently used.
  private final Set<Claim> onTrial = new LinkedHashSet<>();
  private final Set<Claim> reused = new LinkedHashSet<>();

  private long reusedSize;

  /** Every copy of the jar in a server has its own cache, and all count into {@code used}. */
  public CacheMemory(long limit, AtomicLong used, LongSupplier nanoClock) {
    this.limit = limit;
    this.used = used;
    this.nanoClock = nanoClock;
  }

  public long limit() {
    return limit;
  }

  public boolean countsInto(AtomicLong total) {
    return used == total;
  }

  /** Takes all of the claims or none. It may evict others either way. */
  boolean admit(Collection<Claim> claims) {
    long size = claims.stream().mapToLong(claim -> claim.size).sum();
    if (!reserve(size)) {
      return false;
    }
    claims.forEach(claim -> touch(claim, onTrial));
    return true;
  }

  void use(Claim claim, boolean isReuse) {
    if (reused.remove(claim)) {
      touch(claim, reused);
    } else if (onTrial.remove(claim)) {
      touch(claim, isReuse ? reused : onTrial);
      reusedSize += isReuse ? claim.size : 0;
    }
    while (reusedSize > PROTECTED_SHARE * limit) {
      Claim eldest = reused.iterator().next();
      reused.remove(eldest);
      reusedSize -= eldest.size;
      onTrial.add(eldest);
    }
  }

  void release(Claim claim) {
    boolean wasReused = reused.remove(claim);
    reusedSize -= wasReused ? claim.size : 0;
    if (wasReused || onTrial.remove(claim)) {
      used.addAndGet(-claim.size);
    }
  }

  private boolean reserve(long size) {
    while (size <= limit) {
      long before = used.get();
      if (before + size > limit) {
        Claim eldest = onTrial.isEmpty() ? null : onTrial.iterator().next();
        if (eldest == null || nanoClock.getAsLong() - eldest.lastUse < MIN_IDLE_NANOS) {
          return false;
        }
        eldest.eviction.run();
      } else if (used.compareAndSet(before, before + size)) {
        return true;
      }
    }
    return false;
  }

  private void touch(Claim claim, Set<Claim> queue) {
    claim.lastUse = nanoClock.getAsLong();
    queue.add(claim);
  }
}
