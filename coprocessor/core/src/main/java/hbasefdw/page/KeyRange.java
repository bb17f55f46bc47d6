package hbasefdw.page;

/** A range of row keys. Low is the smaller key in either direction; a null bound is open. */
public final class KeyRange {
  private final byte[] low;
  private final boolean lowInclusive;
  private final byte[] high;
  private final boolean highInclusive;

  public KeyRange(byte[] low, boolean lowInclusive, byte[] high, boolean highInclusive) {
    this.low = low;
    this.lowInclusive = lowInclusive;
    this.high = high;
    this.highInclusive = highInclusive;
  }

  public byte[] low() {
    return low;
  }

  public boolean lowInclusive() {
    return lowInclusive;
  }

  /** Returns the least key in the range, which is empty if the range is open. */
  public byte[] start() {
    return low == null ? new byte[0] : lowInclusive ? low : Keys.successor(low);
  }

  /** Returns the least key above the range, or null if the range is open. */
  public byte[] stop() {
    return high != null && highInclusive ? Keys.successor(high) : high;
  }
}
