package hbasefdw.source;

import hbasefdw.source.hfile.FileBlocks;
import org.apache.hadoop.hbase.io.encoding.DataBlockEncoding;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Decodes the block encoding ROW_INDEX_V1. A block is: the encoding's number, cells as under NONE,
 * an index of their rows, and the size of the cells.
 */
final class RowIndexCursor extends PlainCursor {
  RowIndexCursor(Visibility family, FileBlocks blocks, RegionLease lease) {
    super(family, blocks, lease);
  }

  @Override
  void decodeFirst() {
    position += DataBlockEncoding.ID_SIZE;
    int size = Bytes.toInt(data, end - Integer.BYTES);
    require(size > 0 && size < end - position);
    end = position + size;
    super.decodeFirst();
  }
}
