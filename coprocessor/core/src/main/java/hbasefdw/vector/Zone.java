package hbasefdw.vector;

import static hbasefdw.vector.InvalidPlanException.require;

import hbasefdw.plan.TimeZone;
import java.util.Arrays;

/** A time zone, by PostgreSQL's own table of offsets. Java's zone rules are never consulted. */
public final class Zone {
  /** Stands for a timestamp that only PostgreSQL can work out. No valid one is so small. */
  public static final long UNKNOWN = Long.MIN_VALUE + 1;

  /** For timestamps without a time zone. */
  public static final Zone UTC =
      new Zone(
          TimeZone.newBuilder()
              .addBoundaries(Long.MIN_VALUE)
              .addBoundaries(Long.MAX_VALUE)
              .addOffsets(0)
              .build());

  /** POSIX-style zones may be almost a week from UTC. */
  private static final long MAX_OFFSET = 8 * Times.SECONDS_PER_DAY;

  private final long[] boundaries;
  private final int[] offsets;

  // Rows tend to come in order of time. A zone of one interval never changes this, so UTC is
  // shared.
  private int lastInterval;

  public Zone(TimeZone table) {
    boundaries = new long[table.getBoundariesCount()];
    offsets = new int[table.getOffsetsCount()];
    Arrays.setAll(boundaries, table::getBoundaries);
    Arrays.setAll(offsets, table::getOffsets);
    require(
        offsets.length > 0 && boundaries.length == offsets.length + 1, "a time zone is malformed");
    for (int i = 0; i < offsets.length; i++) {
      require(boundaries[i] < boundaries[i + 1], "a time zone's boundaries do not ascend");
      require(Math.abs((long) offsets[i]) <= MAX_OFFSET, "a time zone's offset is out of range");
    }
  }

  /** Returns UNKNOWN for a result that is out of range. */
  public static long ifFinite(long timestamp) {
    return Times.isFiniteTimestamp(timestamp) ? timestamp : UNKNOWN;
  }

  /** Returns the wall-clock time of an instant, or UNKNOWN. */
  public long toLocal(long instant) {
    int interval = intervalOf(Math.floorDiv(instant, Times.MICROS_PER_SECOND));
    return interval < 0 ? UNKNOWN : shift(instant, offsets[interval]);
  }

  /**
   * Returns the instant of a wall-clock time, or UNKNOWN. Like PostgreSQL it considers only the
   * first change of offset after the day before, and takes the new offset if that puts the instant
   * at or after the change: so the old offset in a gap, and the new one in an overlap.
   */
  public long toInstant(long local) {
    long seconds = Math.floorDiv(local, Times.MICROS_PER_SECOND);
    int interval = intervalOf(seconds - Times.SECONDS_PER_DAY);
    if (interval < 0) {
      return UNKNOWN;
    }
    int next = interval + 1;
    if (next == offsets.length) {
      return seconds + MAX_OFFSET < boundaries[next] ? shift(local, -offsets[interval]) : UNKNOWN;
    }
    return shift(local, -offsets[seconds - offsets[next] >= boundaries[next] ? next : interval]);
  }

  /** Whether two instants are finite, and the offset is known and never changes between them. */
  public boolean isSteady(long first, long last) {
    int interval = intervalOf(Math.floorDiv(first, Times.MICROS_PER_SECOND));
    return Times.isFiniteTimestamp(first)
        && Times.isFiniteTimestamp(last)
        && interval >= 0
        && Math.floorDiv(last, Times.MICROS_PER_SECOND) < boundaries[interval + 1];
  }

  private static long shift(long timestamp, int seconds) {
    long shifted = timestamp + seconds * Times.MICROS_PER_SECOND;
    return Times.isFiniteTimestamp(timestamp) && Times.isFiniteTimestamp(shifted)
        ? shifted
        : UNKNOWN;
  }

  /** Returns -1 outside the table. */
  private int intervalOf(long seconds) {
    if (seconds >= boundaries[lastInterval] && seconds < boundaries[lastInterval + 1]) {
      return lastInterval;
    }
    int found = Arrays.binarySearch(boundaries, seconds);
    int interval = found >= 0 ? found : -found - 2;
    if (interval < 0 || interval == offsets.length) {
      return -1;
    }
    lastInterval = interval;
    return interval;
  }
}
