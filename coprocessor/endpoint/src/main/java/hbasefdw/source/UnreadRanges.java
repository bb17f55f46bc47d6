package hbasefdw.source;

import hbasefdw.page.CellPosition;
import hbasefdw.page.Gap;
import hbasefdw.page.KeyRange;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;

/**
 * The requested keys of one region that have yet to be read, in the order of reading. Immutable, so
 * a reader that fails halfway through a batch leaves the position where it was.
 */
final class UnreadRanges {
  private final List<RowRange> ranges;
  private final boolean reversed;
  private final int index;

  /** What is left of the range at {@code index}. */
  private final RowRange first;

  /** How much is read of the row at which {@code first} starts; null if nothing. */
  private final CellPosition covered;

  private UnreadRanges(List<RowRange> ranges, boolean reversed, int index, RowRange first) {
    this(ranges, reversed, index, first, null);
  }

  private UnreadRanges(
      List<RowRange> ranges, boolean reversed, int index, RowRange first, CellPosition covered) {
    this.covered = covered;
    this.ranges = ranges;
    this.reversed = reversed;
    this.index = index;
    this.first = first;
  }

  private static UnreadRanges startingAt(List<RowRange> ranges, boolean reversed, int index) {
    return new UnreadRanges(
        ranges, reversed, index, index < ranges.size() ? ranges.get(index) : null);
  }

  static UnreadRanges within(RowRange region, List<KeyRange> requested, boolean reversed) {
    List<RowRange> ranges = new ArrayList<>();
    for (KeyRange range : requested) {
      RowRange clamped = RowRange.of(range).intersect(region);
      if (!clamped.isEmpty()) {
        ranges.add(clamped);
      }
    }
    if (reversed) {
      Collections.reverse(ranges);
    }
    return startingAt(ranges, reversed, 0);
  }

  static UnreadRanges of(RowRange range, boolean reversed) {
    return startingAt(Collections.singletonList(range), reversed, 0);
  }

  /** Takes ascending keys. */
  static UnreadRanges ofRows(List<byte[]> rows) {
    return startingAt(rows.stream().map(RowRange::ofRow).collect(Collectors.toList()), false, 0);
  }

  boolean isEmpty() {
    return first == null;
  }

  RowRange first() {
    return first;
  }

  boolean isReversed() {
    return reversed;
  }

  /** Whether the first ranges of both are what is left of the same one. */
  boolean isInSameRange(UnreadRanges other) {
    return index == other.index;
  }

  CellPosition covered() {
    return covered;
  }

  /** Returns how much of a row is read, or null if nothing. */
  CellPosition coveredIn(byte[] row) {
    return covered != null && Arrays.equals(first.start, row) ? covered : null;
  }

  /** The smallest range that holds them all, when reading forward. */
  RowRange span() {
    return new RowRange(first.start, ranges.get(ranges.size() - 1).stop);
  }

  boolean areAllOneRow() {
    return ranges.stream().allMatch(RowRange::isOneRow);
  }

  UnreadRanges withoutFirst() {
    return startingAt(ranges, reversed, index + 1);
  }

  /** Drops the keys that are read before {@code row}, which lies in the first range. */
  UnreadRanges from(byte[] row) {
    RowRange rest =
        reversed
            ? new RowRange(first.start, RowRange.successor(row))
            : new RowRange(row, first.stop);
    return new UnreadRanges(ranges, reversed, index, rest, coveredIn(row));
  }

  /** Drops a row's cells up to a position as well. Only when reading forward. */
  UnreadRanges from(byte[] row, CellPosition position) {
    return new UnreadRanges(ranges, reversed, index, new RowRange(row, first.stop), position);
  }

  /** Drops a row of the first range, and the keys that are read before it. */
  UnreadRanges pastRow(byte[] row) {
    return withFirst(reversed ? first.below(row) : first.notBelow(RowRange.successor(row)));
  }

  /** Drops the first range's keys before one, when reading forward. Null is the greatest key. */
  UnreadRanges notBelow(byte[] key) {
    return key == null ? withoutFirst() : withFirst(first.notBelow(key));
  }

  /** Whether the next key lies in a gap that began at a key already read. */
  boolean startsIn(Gap gap) {
    return !isEmpty() && !firstWithin(gap).isEmpty();
  }

  RowRange firstWithin(Gap gap) {
    return reversed ? first.notBelow(gap.boundary()) : first.below(gap.boundary());
  }

  /** Drops the first range's keys that lie in the gap. */
  UnreadRanges pastFirstWithin(Gap gap) {
    if (gap.boundary() == null) {
      return withoutFirst();
    }
    return withFirst(reversed ? first.below(gap.boundary()) : first.notBelow(gap.boundary()));
  }

  UnreadRanges past(Gap gap) {
    UnreadRanges rest = this;
    while (rest.startsIn(gap)) {
      rest = rest.pastFirstWithin(gap);
    }
    return rest;
  }

  private UnreadRanges withFirst(RowRange rest) {
    return rest.isEmpty() ? withoutFirst() : new UnreadRanges(ranges, reversed, index, rest);
  }
}
