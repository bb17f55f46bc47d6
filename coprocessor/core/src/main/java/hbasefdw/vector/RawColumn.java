package hbasefdw.vector;

/** The undecoded bytes of one cell, or of the key, for each row of a batch. */
public final class RawColumn {
  /** The length of a cell that the row lacks. */
  public static final int MISSING = -1;

  public final byte[] data;
  public final int[] offsets;
  public final int[] lengths;

  public RawColumn(byte[] data, int[] offsets, int[] lengths) {
    this.data = data;
    this.offsets = offsets;
    this.lengths = lengths;
  }
}
