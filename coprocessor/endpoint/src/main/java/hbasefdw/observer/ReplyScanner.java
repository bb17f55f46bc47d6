package hbasefdw.observer;

import java.io.IOException;
import java.util.List;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.regionserver.RegionScanner;
import org.apache.hadoop.hbase.regionserver.ScannerContext;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Stands in for a scanner, and gives one cell: a reply, or the class and the message of a failure.
 * If that were thrown, the gateway would repeat the work many times, and drop the class.
 */
final class ReplyScanner implements RegionScanner {
  /** No table can have a family with a colon, so no stored cell can pass for this one. */
  private static final byte[] FAMILY = Bytes.toBytes("hbase_fdw:reply");

  private final RegionScanner unread;
  private final long timestamp;
  private final Hooks.Source<byte[]> reply;
  private boolean isDone;

  ReplyScanner(RegionScanner unread, long timestamp, Hooks.Source<byte[]> reply) {
    this.unread = unread;
    this.timestamp = timestamp;
    this.reply = reply;
  }

  @Override
  public boolean nextRaw(List<Cell> cells) {
    if (!isDone) {
      isDone = true;
      cells.add(answer());
    }
    return false;
  }

  @Override
  public boolean nextRaw(List<Cell> cells, ScannerContext limits) {
    return nextRaw(cells);
  }

  @Override
  public boolean next(List<Cell> cells, ScannerContext limits) {
    return nextRaw(cells);
  }

  private Cell answer() {
    try {
      return cell("", Hooks.guardedValue(reply));
    } catch (IOException e) {
      return cell(e.getClass().getName(), Bytes.toBytes(String.valueOf(e.getMessage())));
    }
  }

  private Cell cell(String qualifier, byte[] value) {
    byte[] start = getRegionInfo().getStartKey();
    byte[] row = start.length == 0 ? new byte[1] : start;
    return new KeyValue(row, FAMILY, Bytes.toBytes(qualifier), timestamp, value);
  }

  @Override
  public RegionInfo getRegionInfo() {
    return unread.getRegionInfo();
  }

  @Override
  public boolean isFilterDone() {
    return false;
  }

  @Override
  public boolean reseek(byte[] row) {
    return false;
  }

  @Override
  public long getMaxResultSize() {
    return unread.getMaxResultSize();
  }

  @Override
  public long getMvccReadPoint() {
    return unread.getMvccReadPoint();
  }

  @Override
  public int getBatch() {
    return unread.getBatch();
  }

  @Override
  public void close() throws IOException {
    unread.close();
  }
}
