package hbasefdw.page;

import hbasefdw.vector.Bytes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** A set of byte strings: the qualifiers that a read wants, or what a piece of a key may be. */
public final class RangeSet {
  // Ascending and disjoint. A stop is exclusive, and null if the range is open.
  private final List<byte[]> starts = new ArrayList<>();
  private final List<byte[]> stops = new ArrayList<>();

  /** Makes the union of ranges that come in any order, and may overlap. */
  RangeSet(List<KeyRange> ranges) {
    List<KeyRange> sorted = new ArrayList<>(ranges);
    sorted.sort(Comparator.comparing(KeyRange::start, Bytes::compare));
    for (KeyRange range : sorted) {
      add(range.start(), range.stop());
    }
  }

  public boolean hasAll() {
    return starts.size() == 1 && starts.get(0).length == 0 && stops.get(0) == null;
  }

  boolean contains(byte[] value) {
    return contains(value, 0, value.length);
  }

  public boolean contains(byte[] value, int offset, int length) {
    int range = firstEndingAfter(value, offset, length);
    return range < starts.size() && !isLess(value, offset, length, starts.get(range));
  }

  /** Returns the least value of the set that is not less than this one, or null. */
  public byte[] ceiling(byte[] value) {
    int range = firstEndingAfter(value, 0, value.length);
    return range < starts.size() ? Keys.greatest(starts.get(range), value) : null;
  }

  /** Returns the stop of the range below a value that is in none, or else the empty value. */
  byte[] stopBelow(byte[] value) {
    int range = firstEndingAfter(value, 0, value.length);
    return range > 0 ? stops.get(range - 1) : new byte[0];
  }

  private void add(byte[] start, byte[] stop) {
    int last = stops.size() - 1;
    if (last >= 0 && !Keys.isLess(stops.get(last), start)) {
      stops.set(last, Keys.greatest(stops.get(last), stop));
    } else if (Keys.isLess(start, stop)) {
      starts.add(start);
      stops.add(stop);
    }
  }

  private int firstEndingAfter(byte[] value, int offset, int length) {
    int low = 0;
    int high = stops.size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (isLess(value, offset, length, stops.get(middle))) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }

  private static boolean isLess(byte[] value, int offset, int length, byte[] bound) {
    return bound == null || Bytes.compare(value, offset, length, bound, 0, bound.length) < 0;
  }
}
