package hbasefdw.source;

import hbasefdw.page.RawBatch;
import hbasefdw.page.ScannerReason;
import hbasefdw.source.hfile.FileBlocks;
import java.io.IOException;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.io.encoding.DataBlockEncoding;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * A cursor over a store file, which decodes cells where they lie in its data blocks. A block
 * encoding is one subclass, and one case in {@link #open}.
 */
abstract class BlockCursor extends CellCursor {
  /** Hadoop's variable-length long is one byte, unless that byte is less than this. */
  private static final int SMALLEST_ONE_BYTE_LONG = -112;

  final boolean hasTags;

  /** Holds the block, behind its header of more than eight bytes. */
  byte[] data;

  /** Where the next cell starts. */
  int position;

  int end;

  /** Where the current cell's tags and sequence number start. */
  int trailerStart;

  private final FileBlocks blocks;
  private final RegionLease lease;
  private final boolean hasSequences;
  private final long fileSequence;

  BlockCursor(Visibility family, FileBlocks blocks, RegionLease lease) {
    super(family);
    this.blocks = blocks;
    this.lease = lease;
    hasTags = blocks.hasTags();
    hasSequences = blocks.hasSequences();
    fileSequence = blocks.bulkLoadSequence();
  }

  static BlockCursor open(Visibility family, FileBlocks blocks, RegionLease lease)
      throws ScannerNeededException {
    DataBlockEncoding encoding = blocks.encoding();
    switch (encoding) {
      case NONE:
        return new PlainCursor(family, blocks, lease);
      case ROW_INDEX_V1:
        return new RowIndexCursor(family, blocks, lease);
      case PREFIX:
        return new PrefixCursor(family, blocks, lease);
      case DIFF:
        return new DiffCursor(family, blocks, lease);
      case FAST_DIFF:
        return new FastDiffCursor(family, blocks, lease);
      default:
        throw new ScannerNeededException(ScannerReason.BLOCK_ENCODING, encoding.name());
    }
  }

  /** Decodes the first cell of a block, whose contents start at {@code position}. */
  abstract void decodeFirst();

  /** Decodes the cell at {@code position}. Returns whether it is in the previous cell's row. */
  abstract boolean decodeNext();

  @Override
  final boolean next() throws IOException {
    return position < end ? decodeNext() : nextBlock();
  }

  /**
   * Moves past alike cells that end before {@code limit}, which is two words before the block's
   * end, and offers those that may be wanted. Most of a scan's time goes here. A call in the loop
   * would push its state out of the registers, so the copying comes afterwards.
   *
   * @param trailer the bytes from {@code trailerStart} to {@code position}, as a word starts
   */
  void passAlike(WantedColumns wanted, int limit, long trailer, long trailerMask) {}

  @Override
  final int takeAlike(WantedColumns wanted, RawBatch batch) {
    int start = position;
    int limit = end - 2 * Long.BYTES;
    if (start >= limit || start - trailerStart > Long.BYTES) {
      return 0;
    }
    long mask = leadingBytes(start - trailerStart);
    passAlike(wanted, limit, Bytes.toLong(data, trailerStart) & mask, mask);
    wanted.takeOffered(data, batch);
    return position - start;
  }

  @Override
  final void approach(byte[] key) throws IOException {
    if (blocks.seek(key)) {
      enterBlock();
    }
  }

  @Override
  final void approach(Cell key) throws IOException {
    if (blocks.seek(key)) {
      enterBlock();
    }
  }

  /** Decodes the sequence number, which ends a cell in every encoding. */
  final void finishCell(int at) {
    long stored = 0;
    if (hasSequences) {
      stored = data[at++];
      if (stored < SMALLEST_ONE_BYTE_LONG) {
        int length = SMALLEST_ONE_BYTE_LONG - (int) stored;
        require(length <= Long.BYTES);
        at += length;
        stored = Bytes.toLong(data, at - Long.BYTES) & (-1L >>> -(Byte.SIZE * length));
      }
    }
    require(at <= end);
    sequence = fileSequence == FileBlocks.NOT_BULK_LOADED ? stored : fileSequence;
    position = at;
  }

  private boolean nextBlock() throws IOException {
    byte[] previousRow = copyRow();
    if (!blocks.next()) {
      exhausted = true;
      return false;
    }
    enterBlock();
    return Bytes.equals(previousRow, 0, previousRow.length, row, rowOffset, rowLength);
  }

  private void enterBlock() throws IOException {
    lease.tick();
    data = blocks.data();
    position = blocks.start();
    end = blocks.end();
    value = data;
    decodeFirst();
  }
}
