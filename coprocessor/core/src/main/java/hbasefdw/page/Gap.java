package hbasefdw.page;

/** The keys that a page need not read: from a row that it has read, on to a boundary. */
public final class Gap {
  private final byte[] boundary;
  private final boolean endsInExtreme;

  Gap(byte[] boundary, boolean endsInExtreme) {
    this.boundary = boundary;
    this.endsInExtreme = endsInExtreme;
  }

  /**
   * Going forward, the gap has the keys less than this, and null is the greatest key. In reverse it
   * has those that are not less.
   */
  public byte[] boundary() {
    return boundary;
  }

  /** Whether the gap's farthest row that passes is needed after all, for a minimum or maximum. */
  public boolean endsInExtreme() {
    return endsInExtreme;
  }
}
