package hbasefdw.source;

import java.util.Arrays;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.util.Bytes;

/** What a plan can ask of one cell, in arrays on the heap. It is reused from cell to cell. */
class CellView {
  /** At least eight readable bytes start at the qualifier, however short it is. */
  byte[] qualifier = new byte[0];

  int qualifierOffset;
  int qualifierLength;

  byte[] value = new byte[0];
  int valueOffset;
  int valueLength;

  long timestamp;

  /** Only for a view that has its arrays to itself. The cell may live off the heap. */
  final void copyFrom(Cell cell) {
    qualifierLength = cell.getQualifierLength();
    qualifier = withRoom(qualifier, qualifierLength);
    CellUtil.copyQualifierTo(cell, qualifier, 0);
    valueLength = cell.getValueLength();
    value = withRoom(value, valueLength);
    CellUtil.copyValueTo(cell, value, 0);
    timestamp = cell.getTimestamp();
  }

  final int compareQualifier(byte[] other, int offset, int length) {
    return Bytes.compareTo(qualifier, qualifierOffset, qualifierLength, other, offset, length);
  }

  final byte[] copyQualifier() {
    return Arrays.copyOfRange(qualifier, qualifierOffset, qualifierOffset + qualifierLength);
  }

  /** A mask for a word, made with no branch. Java takes a shift by 64 as one by 0. */
  static long leadingBytes(int count) {
    int halfBits = Byte.SIZE / 2 * Math.min(count, Long.BYTES);
    return ~(-1L >>> halfBits >>> halfBits);
  }

  /** Returns the buffer or a longer copy, with room for {@code length} bytes and some to spare. */
  static byte[] withRoom(byte[] buffer, int length) {
    int needed = length + 2 * Long.BYTES;
    return needed <= buffer.length ? buffer : Arrays.copyOf(buffer, needed);
  }
}
