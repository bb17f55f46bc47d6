package hbasefdw.source;

import java.io.IOException;
import java.util.Arrays;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Walks the cells of one file or memstore segment in HBase's order. The fields describe the current
 * cell, and are valid until the cursor moves. It has none before its first seek.
 */
abstract class CellCursor {
  /** Receives the cells of this cursor's family. */
  final FamilyRow family;

  boolean exhausted;

  byte[] row;
  int rowOffset;
  int rowLength;

  /** At least eight readable bytes start at the qualifier, however short it is. */
  byte[] qualifier;

  int qualifierOffset;
  int qualifierLength;

  byte[] value;
  int valueOffset;
  int valueLength;

  long timestamp;
  long sequence;
  byte type;
  boolean tagged;

  CellCursor(FamilyRow family) {
    this.family = family;
  }

  /** Moves to the next cell. Returns whether there is one in the same row. */
  abstract boolean next() throws IOException;

  /** Moves forward to the first cell of a row at or a little before {@code key}, or after it. */
  abstract void approach(byte[] key) throws IOException;

  /** Moves to the first row at or after {@code key}, unless it is already that far. */
  final void seek(byte[] key) throws IOException {
    if (row == null || isBefore(key)) {
      approach(RowRange.truncate(key));
      while (isBefore(key)) {
        skipRow();
      }
    }
  }

  /** Whether there is a current row, and it is less than {@code key}. Null is the greatest key. */
  final boolean isBefore(byte[] key) {
    return !exhausted
        && (key == null || Bytes.compareTo(row, rowOffset, rowLength, key, 0, key.length) < 0);
  }

  final int compareRows(CellCursor other) {
    return Bytes.compareTo(row, rowOffset, rowLength, other.row, other.rowOffset, other.rowLength);
  }

  /** Orders two cells of one row and family as HBase does. */
  final int compareCells(CellCursor other) {
    int order = compareQualifier(other.qualifier, other.qualifierOffset, other.qualifierLength);
    if (order != 0) {
      return order;
    }
    if (timestamp != other.timestamp) {
      return Long.compare(other.timestamp, timestamp);
    }
    if (type != other.type) {
      return Byte.toUnsignedInt(other.type) - Byte.toUnsignedInt(type);
    }
    return Long.compare(other.sequence, sequence);
  }

  final int compareQualifier(byte[] other, int offset, int length) {
    return Bytes.compareTo(qualifier, qualifierOffset, qualifierLength, other, offset, length);
  }

  final byte[] copyRow() {
    return Arrays.copyOfRange(row, rowOffset, rowOffset + rowLength);
  }

  /** Returns the buffer or a longer copy, with room for {@code length} bytes and some to spare. */
  static byte[] withRoom(byte[] buffer, int length) {
    int needed = length + 2 * Long.BYTES;
    return needed <= buffer.length ? buffer : Arrays.copyOf(buffer, needed);
  }

  private void skipRow() throws IOException {
    boolean inRow;
    do {
      inRow = next();
    } while (inRow);
  }
}
