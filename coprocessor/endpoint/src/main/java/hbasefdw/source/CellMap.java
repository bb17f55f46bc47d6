package hbasefdw.source;

import hbasefdw.page.CellAddress;
import hbasefdw.page.RawBatch;
import java.util.Arrays;
import org.apache.hadoop.hbase.util.Bytes;

/** Builds one MAP of a row: the newest cell of each column whose qualifier has a prefix. */
final class CellMap {
  private static final byte[] EMPTY = {};

  /** Rows that are each large in another map would otherwise leave all of them large. */
  private static final int MAX_KEPT_BYTES = 16 << 10;

  final byte[] family;

  final boolean isStamped;
  private final byte[] prefix;
  private final int slot;

  private byte[] entries = EMPTY;
  private int size;

  // Of the last entry's qualifier.
  private int lastOffset;
  private int lastLength;

  CellMap(CellAddress address, int slot) {
    this.family = address.family();
    this.prefix = address.qualifier();
    this.isStamped = address.part() == CellAddress.Part.STAMPED_MAP;
    this.slot = slot;
  }

  long entryBytes(CellView cell) {
    return 2L * Integer.BYTES
        + cell.qualifierLength
        + cell.valueLength
        + (isStamped ? Long.BYTES : 0);
  }

  void clear() {
    size = 0;
    if (entries.length > MAX_KEPT_BYTES) {
      entries = EMPTY;
    }
  }

  /** Takes the family's next visible cell. */
  boolean wants(CellView cell) {
    return cell.qualifierLength >= prefix.length
        && Bytes.equals(
            cell.qualifier, cell.qualifierOffset, prefix.length, prefix, 0, prefix.length)
        && (size == 0 || cell.compareQualifier(entries, lastOffset, lastLength) != 0);
  }

  void add(CellView cell) {
    int needed = Math.toIntExact(size + entryBytes(cell));
    if (needed > entries.length) {
      entries = Arrays.copyOf(entries, Math.max(needed, 2 * entries.length));
    }
    lastOffset = size + Integer.BYTES;
    lastLength = cell.qualifierLength;
    append(cell.qualifier, cell.qualifierOffset, cell.qualifierLength);
    append(cell.value, cell.valueOffset, cell.valueLength);
    if (isStamped) {
      size = Bytes.putLong(entries, size, cell.timestamp);
    }
  }

  void copyTo(RawBatch batch) {
    if (size > 0) {
      batch.setCell(slot, entries, 0, size);
    }
  }

  private void append(byte[] source, int offset, int length) {
    size = Bytes.putBytes(entries, Bytes.putInt(entries, size, length), source, offset, length);
  }
}
