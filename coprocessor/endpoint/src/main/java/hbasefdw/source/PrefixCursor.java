package hbasefdw.source;

import hbasefdw.source.hfile.FileBlocks;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Decodes the block encoding PREFIX. A cell is: the length of the rest of its key, the value's
 * length, how much of the key is shared, the rest of the key, the value, tags and the sequence
 * number. What is shared may end anywhere, so the row's buffer holds the whole key.
 */
final class PrefixCursor extends DeltaCursor {
  PrefixCursor(Visibility family, FileBlocks blocks, RegionLease lease)
      throws ScannerNeededException {
    super(family, blocks, lease);
  }

  @Override
  void decodeFirst() {
    position += PREAMBLE;
    keyLength = 0;
    row = qualifier;
    decodeNext();
  }

  @Override
  boolean decodeNext() {
    int rest = readInt();
    valueLength = readInt();
    int shared = readInt();
    require(shared <= keyLength && rest <= end - position);
    keyLength = shared + rest;
    row = withRoom(row, keyLength);
    qualifier = row;
    System.arraycopy(data, position, row, shared, rest);
    position += rest;

    boolean sameRow = shared >= Short.BYTES + rowLength;
    if (!sameRow) {
      rowLength = Short.toUnsignedInt(Bytes.toShort(row));
      int rowEnd = Short.BYTES + rowLength;
      qualifierOffset = rowEnd + 1 + Byte.toUnsignedInt(row[rowEnd]);
    }
    qualifierLength = keyLength - TIMESTAMP_AND_TYPE - qualifierOffset;
    require(qualifierLength >= 0);
    timestamp = Bytes.toLong(row, keyLength - TIMESTAMP_AND_TYPE);
    type = row[keyLength - 1];
    readValue();
    readTagsAndSequence();
    return sameRow;
  }
}
