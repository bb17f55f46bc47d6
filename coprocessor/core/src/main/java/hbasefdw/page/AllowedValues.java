package hbasefdw.page;

import java.util.List;

/** The bytes that one piece of the key may have. Each range includes its start but not its stop. */
final class AllowedValues {
  private static final byte[] LEAST = {};

  private final byte[][] starts;

  /** The last may be null, for an open range. */
  private final byte[][] stops;

  /** The ranges are ascending and disjoint. */
  AllowedValues(List<KeyRange> ranges) {
    starts = new byte[ranges.size()][];
    stops = new byte[ranges.size()][];
    for (int i = 0; i < ranges.size(); i++) {
      KeyRange range = ranges.get(i);
      byte[] low = range.low();
      byte[] high = range.high();
      starts[i] = low == null ? LEAST : range.lowInclusive() ? low : Keys.successor(low);
      stops[i] = high != null && range.highInclusive() ? Keys.successor(high) : high;
    }
  }

  boolean contains(byte[] value) {
    int started = countStartedBy(value);
    return started > 0 && Keys.isLess(value, stops[started - 1]);
  }

  /** Returns the start of the range above a value that is in none, or null if there is none. */
  byte[] startAbove(byte[] value) {
    int started = countStartedBy(value);
    return started < starts.length ? starts[started] : null;
  }

  /** Returns the stop of the range below a value that is in none, or else the empty value. */
  byte[] stopBelow(byte[] value) {
    int started = countStartedBy(value);
    return started > 0 ? stops[started - 1] : LEAST;
  }

  private int countStartedBy(byte[] value) {
    int low = 0;
    int high = starts.length;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (Keys.isLess(value, starts[middle])) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }
}
