package hbasefdw.source;

import hbasefdw.source.hfile.FileBlocks;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Decodes the block encoding FAST_DIFF, which stores each cell as its difference from the one
 * before: flags, the key's and the value's lengths, how much of the key is shared, the rest of the
 * row and of the qualifier, the rest of the timestamp, the type, the value, tags and the sequence
 * number. The flags say what is left out. Only a block's first cell names the family.
 */
final class FastDiffCursor extends DeltaCursor {
  private static final int SHARED_TIMESTAMP_BYTES = 0b111;
  private static final int SAME_KEY_LENGTH = 1 << 3;
  private static final int SAME_VALUE_LENGTH = 1 << 4;
  private static final int SAME_TYPE = 1 << 5;
  private static final int SAME_VALUE = 1 << 6;

  /** The type is as before, and so is the timestamp up to its last byte, which is always stored. */
  private static final int ALIKE = SAME_TYPE | SHARED_TIMESTAMP_BYTES;

  FastDiffCursor(Visibility family, FileBlocks blocks, RegionLease lease)
      throws ScannerNeededException {
    super(family, blocks, lease);
  }

  @Override
  void decodeFirst() {
    position += PREAMBLE;
    int flags = data[position++];
    keyLength = readInt();
    valueLength = readInt();
    require(flags == 0 && readInt() == 0);
    readRow(0);
    skipFamily();
    readQualifier(0);
    readRest(flags);
  }

  @Override
  boolean decodeNext() {
    int flags = data[position++];
    if ((flags & SAME_KEY_LENGTH) == 0) {
      keyLength = readInt();
    }
    if ((flags & SAME_VALUE_LENGTH) == 0) {
      require((flags & SAME_VALUE) == 0);
      valueLength = readInt();
    }
    int shared = readInt();
    boolean sameRow = shared >= qualifierStart();
    if (!sameRow) {
      readRow(shared);
    }
    readQualifier(sameRow ? shared - qualifierStart() : 0);
    readRest(flags);
    return sameRow;
  }

  @Override
  void passAlike(WantedColumns wanted, int limit, long trailer, long trailerMask) {
    byte[] data = this.data;
    int trailerLength = position - trailerStart;
    int qualifierStart = qualifierStart();
    int keyLength = this.keyLength;
    int valueLength = this.valueLength;
    int valueOffset = this.valueOffset;
    long word = Bytes.toLong(qualifier);
    long nextHead = wanted.nextHead();
    int cell = position;
    while (cell < limit) {
      int at = cell;
      int flags = data[at++];
      // A number of more than two bytes comes out negative, and ends the loop.
      if ((flags & SAME_KEY_LENGTH) == 0 && (keyLength = data[at++]) < 0) {
        keyLength = withDigit(keyLength, data[at++]);
      }
      if ((flags & SAME_VALUE_LENGTH) == 0 && (valueLength = data[at++]) < 0) {
        valueLength = withDigit(valueLength, data[at++]);
      }
      int shared = data[at++];
      if (shared < 0) {
        shared = withDigit(shared, data[at++]);
      }
      if (shared < qualifierStart && shared >= 0) {
        // If these are already the next cell's, it will state them again.
        this.keyLength = keyLength;
        this.valueLength = valueLength;
        this.valueOffset = valueOffset;
        position = cell;
        return;
      }
      int restLength = keyLength - TIMESTAMP_AND_TYPE - shared;
      int valueStart = at + restLength + 1;
      int valueEnd = valueStart;
      if ((flags & SAME_VALUE) == 0) {
        valueOffset = valueStart;
        valueEnd += valueLength;
      }
      if ((flags & ALIKE) != ALIKE
          || (shared | restLength | valueLength | (limit - valueEnd)) < 0
          || data[valueStart - 1] != (byte) timestamp
          || (Bytes.toLong(data, valueEnd) & trailerMask) != trailer) {
        break;
      }
      if (nextHead != WantedColumns.NO_HEAD) {
        shared -= qualifierStart;
        if (shared >= Long.BYTES) {
          break;
        }
        int bits = Byte.SIZE * shared;
        word = (word & ~(-1L >>> bits)) | (Bytes.toLong(data, at) >>> bits);
        if (WantedColumns.reaches(word, nextHead)) {
          nextHead =
              wanted.offer(word, data, at - shared, shared + restLength, valueOffset, valueLength);
        }
      }
      cell = valueEnd + trailerLength;
    }
    // The row goes on, and its next cell builds on the last one's whole qualifier.
    while (position < cell) {
      decodeNext();
    }
  }

  private static int withDigit(int first, int second) {
    return (first & INT_DIGIT) | (second << INT_DIGIT_BITS);
  }

  private void readRest(int flags) {
    int sharedBytes = flags & SHARED_TIMESTAMP_BYTES;
    long changedBits = -1L >>> (Byte.SIZE * sharedBytes);
    position += Long.BYTES - sharedBytes;
    timestamp ^= (timestamp ^ Bytes.toLong(data, position - Long.BYTES)) & changedBits;
    if ((flags & SAME_TYPE) == 0) {
      type = data[position++];
    }
    if ((flags & SAME_VALUE) == 0) {
      readValue();
    }
    readTagsAndSequence();
  }
}
