package hbasefdw.source;

import hbasefdw.page.RawBatch;
import hbasefdw.source.hfile.SeekKeys;
import java.io.IOException;
import java.util.Arrays;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Walks the cells of one file or memstore segment in HBase's order. The fields describe the current
 * cell, and are valid until the cursor moves. It has none before its first seek.
 */
abstract class CellCursor extends CellView {
  /** A seek through the index may read the current block again. */
  private static final int STEPS_BEFORE_SEEK = 8;

  static final byte PUT = 4;

  /** In a cell that is stored whole: the lengths of the key, the value and the row. */
  static final int BEFORE_ROW = 2 * Integer.BYTES + Short.BYTES;

  /** The bytes of a key that follow its qualifier. */
  static final int TIMESTAMP_AND_TYPE = Long.BYTES + 1;

  /** Shared by the cursors of one family. */
  final Visibility family;

  boolean exhausted;

  byte[] row;
  int rowOffset;
  int rowLength;

  long sequence;
  byte type;
  boolean tagged;

  CellCursor(Visibility family) {
    this.family = family;
  }

  /** Moves to the next cell. Returns whether there is one in the same row. */
  abstract boolean next() throws IOException;

  /** Moves forward to the first cell of a row at or a little before {@code key}, or after it. */
  abstract void approach(byte[] key) throws IOException;

  /** Moves forward to a cell at or a little before {@code key}, or to the first after it. */
  abstract void approach(Cell key) throws IOException;

  /**
   * A short cut past the cells that follow in the row, for as long as they are like the current one
   * in timestamp, type, sequence number and having no tags, as those of one Put are. The caller
   * knows that such cells are visible. Gives the batch those that are wanted, and may stop early.
   * Only {@link #next} may follow.
   *
   * @return roughly how many bytes it passed
   */
  int takeAlike(WantedColumns wanted, RawBatch batch) {
    return 0;
  }

  /**
   * Moves to the first cell that is in a later column than {@code column}, or in that one and not
   * newer than {@code newest}. A null column is past the row's end. Returns whether it is still in
   * the same row.
   */
  final boolean skipTo(byte[] column, long newest) throws IOException {
    for (int steps = 0; column == null || isBeforeCell(column, newest); steps++) {
      if (steps == STEPS_BEFORE_SEEK ? !jumpTowards(column, newest) : !next()) {
        return false;
      }
    }
    return true;
  }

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

  final boolean isAt(byte[] key) {
    return !exhausted && Bytes.equals(row, rowOffset, rowLength, key, 0, key.length);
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

  final byte[] copyRow() {
    return Arrays.copyOfRange(row, rowOffset, rowOffset + rowLength);
  }

  /**
   * Decodes a cell that is stored whole, as {@link PlainCursor} describes, from its qualifier to
   * its value. Its row must be current. Returns where the value ends.
   */
  final int decodeWhole(byte[] data, int start, int limit) {
    long lengths = Bytes.toLong(data, start);
    int rowEnd = start + BEFORE_ROW + rowLength;
    qualifierOffset = rowEnd + 1 + Byte.toUnsignedInt(data[rowEnd]);
    valueOffset = start + Long.BYTES + (int) (lengths >>> Integer.SIZE);
    valueLength = (int) lengths;
    qualifierLength = valueOffset - TIMESTAMP_AND_TYPE - qualifierOffset;
    int valueEnd = valueOffset + valueLength;
    require((valueOffset | valueLength | valueEnd | qualifierLength | (limit - valueEnd)) >= 0);
    timestamp = Bytes.toLong(data, valueOffset - TIMESTAMP_AND_TYPE);
    type = data[valueOffset - 1];
    return valueEnd;
  }

  static void require(boolean wellFormed) {
    if (!wellFormed) {
      throw new IllegalStateException("a cell does not fit its data block");
    }
  }

  private boolean isBeforeCell(byte[] column, long newest) {
    int order = compareQualifier(column, 0, column.length);
    return order < 0 || (order == 0 && timestamp > newest);
  }

  private boolean jumpTowards(byte[] column, long newest) throws IOException {
    byte[] key = copyRow();
    if (column == null) {
      seek(RowRange.successor(key));
    } else {
      approach(SeekKeys.firstOnVersion(key, family.name, column, newest));
    }
    return isAt(key);
  }

  private void skipRow() throws IOException {
    boolean inRow;
    do {
      inRow = next();
    } while (inRow);
  }
}
