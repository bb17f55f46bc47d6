package hbasefdw.source;

import hbasefdw.cache.Chunk;
import hbasefdw.page.KeyRange;
import java.util.Arrays;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.util.Bytes;

/** The row keys from {@code start} up to, but not including, {@code stop}. */
public final class RowRange {
  /** No row has the empty key, and a Scan would take it for an open bound. */
  private static final byte[] LOWEST_KEY = {0};

  public final byte[] start;

  /** Null if the range is open. */
  public final byte[] stop;

  RowRange(byte[] start, byte[] stop) {
    this.start = start.length == 0 ? LOWEST_KEY : start;
    this.stop = stop;
  }

  public static RowRange of(KeyRange range) {
    return new RowRange(range.start(), range.stop());
  }

  public static RowRange of(RegionInfo region) {
    return new RowRange(region.getStartKey(), region.isLast() ? null : region.getEndKey());
  }

  static RowRange of(Chunk chunk) {
    return new RowRange(chunk.start, chunk.stop);
  }

  static RowRange ofRow(byte[] row) {
    return new RowRange(row, successor(row));
  }

  static byte[] successor(byte[] key) {
    return Arrays.copyOf(key, key.length + 1);
  }

  /** Cuts a bound to the longest key that HBase accepts. No row lies between the two. */
  static byte[] truncate(byte[] bound) {
    return isTooLong(bound) ? Arrays.copyOf(bound, HConstants.MAX_ROW_LENGTH) : bound;
  }

  public boolean isEmpty() {
    return stop != null && Bytes.compareTo(start, stop) >= 0;
  }

  boolean isOneRow() {
    return !isTooLong(start) && Arrays.equals(stop, successor(start));
  }

  public boolean startsBefore(RowRange other) {
    return Bytes.compareTo(start, other.start) < 0;
  }

  public boolean stopsAfter(RowRange other) {
    return other.stop != null && (stop == null || Bytes.compareTo(stop, other.stop) > 0);
  }

  public RowRange intersect(RowRange other) {
    return new RowRange(
        startsBefore(other) ? other.start : start, stopsAfter(other) ? other.stop : stop);
  }

  /** Null is the greatest key. */
  RowRange below(byte[] key) {
    return intersect(new RowRange(LOWEST_KEY, key));
  }

  RowRange notBelow(byte[] key) {
    return intersect(new RowRange(key, null));
  }

  public RowRange above(byte[] key) {
    return notBelow(successor(key));
  }

  public Scan toScan(boolean reversed) {
    if (isOneRow()) {
      // Only in this form does HBase consult Bloom filters.
      return new Scan().withStartRow(start, true).withStopRow(start, true);
    }
    byte[] low = truncate(start);
    byte[] high = stop == null ? HConstants.EMPTY_END_ROW : truncate(stop);
    boolean includesLow = !isTooLong(start);
    boolean includesHigh = stop == null || isTooLong(stop);
    return reversed
        ? new Scan()
            .setReversed(true)
            .withStartRow(high, includesHigh)
            .withStopRow(low, includesLow)
        : new Scan().withStartRow(low, includesLow).withStopRow(high, includesHigh);
  }

  private static boolean isTooLong(byte[] bound) {
    return bound.length > HConstants.MAX_ROW_LENGTH;
  }
}
