package hbasefdw.page;

import com.google.protobuf.ByteString;

/** How far a row has been read. See CellPosition in plan.proto. */
public final class CellPosition {
  /** The timestamp of a position that comes after every version of its column. */
  public static final long END_OF_COLUMN = Long.MIN_VALUE;

  private final byte[] family;
  private final byte[] qualifier;
  private final long timestamp;
  private final int versions;

  public CellPosition(byte[] family, byte[] qualifier, long timestamp, int versions) {
    this.family = family;
    this.qualifier = qualifier;
    this.timestamp = timestamp;
    this.versions = versions;
  }

  static CellPosition of(hbasefdw.plan.CellPosition message) {
    return new CellPosition(
        message.getFamily().toByteArray(),
        message.getQualifier().toByteArray(),
        message.getTimestamp(),
        Requests.capped(message.getVersions(), Integer.MAX_VALUE));
  }

  public byte[] family() {
    return family;
  }

  public byte[] qualifier() {
    return qualifier;
  }

  public long timestamp() {
    return timestamp;
  }

  /** Returns how many of the column's versions have been read. */
  public int versions() {
    return versions;
  }

  /** Whether any version of the column is still to be read, if so many are wanted in all. */
  public boolean leavesVersions(int wanted) {
    return timestamp != END_OF_COLUMN && versions < wanted;
  }

  hbasefdw.plan.CellPosition toMessage() {
    return hbasefdw.plan.CellPosition.newBuilder()
        .setFamily(ByteString.copyFrom(family))
        .setQualifier(ByteString.copyFrom(qualifier))
        .setTimestamp(timestamp)
        .setVersions(versions)
        .build();
  }
}
