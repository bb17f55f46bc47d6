package hbasefdw.source;

import hbasefdw.source.hfile.FileBlocks;
import org.apache.hadoop.hbase.io.encoding.DataBlockEncoding;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * The parts of a cell in the block encodings that leave out the start of a key, where it is that of
 * the key before. Each {@code read} method decodes at {@code position}, and moves it on.
 */
abstract class DeltaCursor extends BlockCursor {
  /** The encoding's number, and the size of the cells if they were not encoded. */
  static final int PREAMBLE = DataBlockEncoding.ID_SIZE + Integer.BYTES;

  static final int INT_DIGIT_BITS = 7;
  static final int INT_DIGIT = 0x7f;

  int keyLength;

  /** With the byte that holds it. */
  private int familyLength;

  DeltaCursor(Visibility family, FileBlocks blocks, RegionLease lease)
      throws ScannerNeededException {
    super(family, blocks, lease);
    // Compressed tags cannot be stepped over without their dictionary.
    FileReaderRules.refuseSetting(blocks.hasCompressedTags(), "COMPRESS_TAGS");
    rowOffset = Short.BYTES;
  }

  /** How many bytes of the key come before the qualifier. */
  final int qualifierStart() {
    return Short.BYTES + rowLength + familyLength;
  }

  /** The buffer keeps the row behind its length, because the shared bytes count from there. */
  final void readRow(int shared) {
    if (row == null) {
      row = new byte[Short.BYTES];
    }
    int known = shared;
    while (known < Short.BYTES) {
      row[known++] = data[position++];
    }
    rowLength = Bytes.toShort(row);
    int rest = Short.BYTES + rowLength - known;
    if (Short.BYTES + rowLength > row.length) {
      row = withRoom(row, Short.BYTES + rowLength);
    }
    System.arraycopy(data, position, row, known, rest);
    position += rest;
  }

  final void skipFamily() {
    familyLength = 1 + Byte.toUnsignedInt(data[position]);
    position += familyLength;
  }

  final void readQualifier(int shared) {
    int length = keyLength - qualifierStart() - TIMESTAMP_AND_TYPE;
    int rest = length - shared;
    require(shared <= qualifierLength && length >= shared && rest <= end - position);
    qualifier = withRoom(qualifier, length);
    System.arraycopy(data, position, qualifier, shared, rest);
    qualifierLength = length;
    position += rest;
  }

  final void readValue() {
    valueOffset = position;
    skip(valueLength);
  }

  final void readTagsAndSequence() {
    trailerStart = position;
    if (hasTags) {
      int tagsLength = readInt();
      tagged = tagsLength != 0;
      skip(tagsLength);
    }
    finishCell(position);
  }

  /** Seven bits to a byte, the lowest first. Never negative. */
  final int readInt() {
    int first = data[position++];
    return first >= 0 ? first : readLongerInt(first);
  }

  private int readLongerInt(int first) {
    int result = first & INT_DIGIT;
    int next;
    int shift = 0;
    do {
      shift += INT_DIGIT_BITS;
      next = data[position++];
      result |= (next & INT_DIGIT) << shift;
    } while (next < 0);
    require(shift < Integer.SIZE && result >= 0);
    return result;
  }

  private void skip(int length) {
    require(length <= end - position);
    position += length;
  }
}
