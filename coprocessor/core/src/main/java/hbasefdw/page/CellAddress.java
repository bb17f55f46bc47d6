package hbasefdw.page;

/** Bytes that the query needs of each row. See CellAddress in plan.proto. */
public final class CellAddress {
  /** The plan's own enum cannot leave this module, whose protobuf is relocated. */
  public enum Part {
    VALUE,
    TIMESTAMP,
    NEWEST_TIMESTAMP,
    MAP,
    /** A map with timestamps, as in SeriesRow. No plan names it. */
    STAMPED_MAP,
    FAMILY,
    QUALIFIER;

    public boolean isMap() {
      return this == MAP || this == STAMPED_MAP;
    }
  }

  private final byte[] family;
  private final byte[] qualifier;
  private final Part part;

  CellAddress(byte[] family, byte[] qualifier, Part part) {
    this.family = family;
    this.qualifier = qualifier;
    this.part = part;
  }

  public byte[] family() {
    return family;
  }

  public byte[] qualifier() {
    return qualifier;
  }

  public Part part() {
    return part;
  }
}
