package hbasefdw.source;

import hbasefdw.source.hfile.FileBlocks;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Decodes the block encoding NONE. A cell is: the key's length (4 bytes), the value's length (4),
 * the key, the value, tags behind their length (2) if the file has any, and the sequence number. A
 * key is: the row behind its length (2), the family behind its length (1), the qualifier, the
 * timestamp (8) and the type (1).
 */
class PlainCursor extends BlockCursor {
  private static final int ROW_WORDS = 3;

  /** A key's or a value's length with any of these bits could overflow an offset. */
  private static final long UNUSUAL_LENGTHS = 0xff000000_ff000000L;

  // Three words, which may overlap, of the current row with its length. Every cell repeats its row,
  // and for most rows these settle whether it is the same.
  private long rowHead;
  private long rowMiddle;
  private long rowTail;

  /** Where the last of them starts, in the key. */
  private int tailOffset;

  /** Leaves out what follows a row that is shorter than a word. */
  private long rowMask;

  PlainCursor(Visibility family, FileBlocks blocks, RegionLease lease) {
    super(family, blocks, lease);
  }

  @Override
  void decodeFirst() {
    row = data;
    qualifier = data;
    enterRow();
    decodeRest();
  }

  @Override
  final boolean decodeNext() {
    boolean sameRow = isInRow(position + Long.BYTES);
    if (!sameRow) {
      enterRow();
    }
    decodeRest();
    return sameRow;
  }

  /** Each cell stands alone, so one that is not wanted need only end as the current one does. */
  @Override
  final void passAlike(WantedColumns wanted, int limit, long trailer, long trailerMask) {
    if (wanted.nextHead() == WantedColumns.NO_HEAD
        || passWanted(wanted, limit, trailer, trailerMask)) {
      passRest(limit, trailer, trailerMask);
    }
  }

  /** Returns whether it got past the last column that is wanted. */
  private boolean passWanted(WantedColumns wanted, int limit, long trailer, long trailerMask) {
    byte[] data = this.data;
    int at = position;
    int beforeQualifier =
        BEFORE_ROW + rowLength + 1 + Byte.toUnsignedInt(data[rowOffset + rowLength]);
    int trailerLength = trailerLength(trailerMask);
    long nextHead = wanted.nextHead();
    while (nextHead != WantedColumns.NO_HEAD && at < limit && isInRow(at + Long.BYTES)) {
      long lengths = Bytes.toLong(data, at);
      int valueStart = at + Long.BYTES + (int) (lengths >>> Integer.SIZE);
      int valueEnd = valueStart + (int) lengths;
      int qualifierStart = at + beforeQualifier;
      int length = valueStart - TIMESTAMP_AND_TYPE - qualifierStart;
      if ((lengths & UNUSUAL_LENGTHS) != 0
          || (length | (limit - valueEnd)) < 0
          || (Bytes.toLong(data, valueEnd) & trailerMask) != trailer) {
        break;
      }
      long word = Bytes.toLong(data, qualifierStart);
      if (WantedColumns.reaches(word, nextHead)) {
        if (data[valueStart - 1] != PUT
            || Bytes.toLong(data, valueStart - TIMESTAMP_AND_TYPE) != timestamp) {
          break;
        }
        nextHead = wanted.offer(word, data, qualifierStart, length, valueStart, (int) lengths);
      }
      at = valueEnd + trailerLength;
    }
    position = at;
    return nextHead == WantedColumns.NO_HEAD;
  }

  private void passRest(int limit, long trailer, long trailerMask) {
    byte[] data = this.data;
    int at = position;
    int trailerLength = trailerLength(trailerMask);
    while (at < limit && isInRow(at + Long.BYTES)) {
      long lengths = Bytes.toLong(data, at);
      int valueEnd = at + Long.BYTES + (int) (lengths >>> Integer.SIZE) + (int) lengths;
      if ((lengths & UNUSUAL_LENGTHS) != 0
          || valueEnd > limit
          || (Bytes.toLong(data, valueEnd) & trailerMask) != trailer) {
        break;
      }
      at = valueEnd + trailerLength;
    }
    position = at;
  }

  private static int trailerLength(long trailerMask) {
    return Long.bitCount(trailerMask) / Byte.SIZE;
  }

  private boolean isInRow(int keyStart) {
    byte[] data = this.data;
    // The first word has the length, without which the others may lie outside the block.
    if (((Bytes.toLong(data, keyStart) ^ rowHead) & rowMask) != 0) {
      return false;
    }
    long middle = Bytes.toLong(data, keyStart + (tailOffset >> 1)) ^ rowMiddle;
    long tail = Bytes.toLong(data, keyStart + tailOffset) ^ rowTail;
    return ((middle | tail) & rowMask) == 0
        && (tailOffset <= (ROW_WORDS - 1) * Long.BYTES
            || Bytes.equals(data, keyStart + Short.BYTES, rowLength, data, rowOffset, rowLength));
  }

  private void enterRow() {
    byte[] data = this.data;
    int keyStart = position + Long.BYTES;
    rowOffset = position + BEFORE_ROW;
    rowLength = unsignedShort(data, keyStart);
    tailOffset = Math.max(Short.BYTES + rowLength - Long.BYTES, 0);
    rowMask = leadingBytes(Short.BYTES + rowLength);
    rowHead = Bytes.toLong(data, keyStart);
    rowMiddle = Bytes.toLong(data, keyStart + (tailOffset >> 1));
    rowTail = Bytes.toLong(data, keyStart + tailOffset);
  }

  private void decodeRest() {
    int at = decodeWhole(data, position, end);
    trailerStart = at;
    if (hasTags) {
      int tagsLength = unsignedShort(data, at);
      tagged = tagsLength != 0;
      at += Short.BYTES + tagsLength;
    }
    finishCell(at);
  }

  private static int unsignedShort(byte[] data, int at) {
    return Byte.toUnsignedInt(data[at]) << Byte.SIZE | Byte.toUnsignedInt(data[at + 1]);
  }
}
