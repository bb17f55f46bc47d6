package hbasefdw.source;

import hbasefdw.source.hfile.FileBlocks;

/**
 * Decodes the block encoding DIFF. A block names the family once, and then each cell is: flags, the
 * key's and the value's lengths, how much of the key is shared, the rest of the row and of the
 * qualifier, the timestamp or its difference from the last (lowest byte first), the type, the
 * value, tags and the sequence number. The flags say what is left out.
 */
final class DiffCursor extends DeltaCursor {
  private static final int SAME_KEY_LENGTH = 1;
  private static final int SAME_VALUE_LENGTH = 1 << 1;
  private static final int SAME_TYPE = 1 << 2;
  private static final int TIMESTAMP_IS_DIFFERENCE = 1 << 3;
  private static final int LAST_TIMESTAMP_BYTE_SHIFT = 4;
  private static final int LAST_TIMESTAMP_BYTE = 0b111;
  private static final int TIMESTAMP_IS_NEGATED = 1 << 7;

  DiffCursor(Visibility family, FileBlocks blocks, RegionLease lease)
      throws ScannerNeededException {
    super(family, blocks, lease);
  }

  @Override
  void decodeFirst() {
    position += PREAMBLE;
    skipFamily();
    require(!decodeNext());
  }

  @Override
  boolean decodeNext() {
    int flags = data[position++];
    if ((flags & SAME_KEY_LENGTH) == 0) {
      keyLength = readInt();
    }
    if ((flags & SAME_VALUE_LENGTH) == 0) {
      valueLength = readInt();
    }
    int shared = readInt();
    boolean sameRow = shared >= qualifierStart();
    if (!sameRow) {
      readRow(shared);
    }
    readQualifier(sameRow ? shared - qualifierStart() : 0);
    readTimestamp(flags);
    if ((flags & SAME_TYPE) == 0) {
      type = data[position++];
    }
    readValue();
    readTagsAndSequence();
    return sameRow;
  }

  private void readTimestamp(int flags) {
    int last = (flags >> LAST_TIMESTAMP_BYTE_SHIFT) & LAST_TIMESTAMP_BYTE;
    long number = 0;
    for (int i = 0; i <= last; i++) {
      number |= Byte.toUnsignedLong(data[position++]) << (Byte.SIZE * i);
    }
    if ((flags & TIMESTAMP_IS_NEGATED) != 0) {
      number = -number;
    }
    timestamp = (flags & TIMESTAMP_IS_DIFFERENCE) == 0 ? number : timestamp - number;
  }
}
