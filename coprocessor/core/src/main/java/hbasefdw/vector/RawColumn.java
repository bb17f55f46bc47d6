package hbasefdw.vector;

/** The undecoded bytes of one cell, key or key piece, for each row of a batch. Owns nothing. */
public final class RawColumn {
  /** The length of a cell that the row lacks. */
  public static final int MISSING = -1;

  public byte[] data;
  public int[] offsets;
  public int[] lengths;

  public void pointAt(byte[] data, int[] offsets, int[] lengths) {
    this.data = data;
    this.offsets = offsets;
    this.lengths = lengths;
  }
}
