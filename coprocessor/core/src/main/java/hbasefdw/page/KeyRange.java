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

  public byte[] high() {
    return high;
  }

  public boolean highInclusive() {
    return highInclusive;
  }
}
