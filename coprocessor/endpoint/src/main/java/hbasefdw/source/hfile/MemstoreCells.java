package hbasefdw.source.hfile;

import java.io.IOException;
import org.apache.hadoop.hbase.ByteBufferKeyValue;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.ExtendedCell;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.KeyValueUtil;
import org.apache.hadoop.hbase.PrivateCellUtil;
import org.apache.hadoop.hbase.regionserver.KeyValueScanner;

/**
 * The cells of one memstore segment, in order. The current one is given in the layout of the block
 * encoding NONE, up to its value. That is how a memstore holds it, so only a cell that is off the
 * heap is copied. The bytes stay as they are until the store is closed.
 */
public final class MemstoreCells {
  private final KeyValueScanner scanner;

  private ExtendedCell cell;
  private byte[] data;
  private int start;

  MemstoreCells(KeyValueScanner scanner) {
    this.scanner = scanner;
  }

  /** Moves to the first cell at or after the row. Returns whether there is one. */
  public boolean seek(byte[] row) throws IOException {
    return seek(PrivateCellUtil.createFirstOnRow(row));
  }

  public boolean seek(Cell key) throws IOException {
    scanner.seek(key);
    return enter();
  }

  public boolean next() throws IOException {
    scanner.next();
    return enter();
  }

  public byte[] data() {
    return data;
  }

  public int start() {
    return start;
  }

  public long sequence() {
    return cell.getSequenceId();
  }

  public boolean isTagged() {
    return cell.getTagsLength() != 0;
  }

  private boolean enter() {
    cell = (ExtendedCell) scanner.peek();
    if (cell instanceof ByteBufferKeyValue && ((ByteBufferKeyValue) cell).getBuffer().hasArray()) {
      ByteBufferKeyValue inChunk = (ByteBufferKeyValue) cell;
      data = inChunk.getBuffer().array();
      start = inChunk.getBuffer().arrayOffset() + inChunk.getOffset();
    } else if (cell != null) {
      KeyValue onHeap =
          cell instanceof KeyValue ? (KeyValue) cell : KeyValueUtil.copyToNewKeyValue(cell);
      data = onHeap.getBuffer();
      start = onHeap.getOffset();
    }
    return cell != null;
  }
}
