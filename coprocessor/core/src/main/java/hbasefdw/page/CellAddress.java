package hbasefdw.page;

/** The family and qualifier of a cell that the query needs. */
public final class CellAddress {
  private final byte[] family;
  private final byte[] qualifier;

  public CellAddress(byte[] family, byte[] qualifier) {
    this.family = family;
    this.qualifier = qualifier;
  }

  public byte[] family() {
    return family;
  }

  public byte[] qualifier() {
    return qualifier;
  }
}
