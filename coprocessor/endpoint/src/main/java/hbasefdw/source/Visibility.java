package hbasefdw.source;

import static hbasefdw.source.CellCursor.PUT;

import hbasefdw.source.hfile.Retention;
import org.apache.hadoop.hbase.io.TimeRange;

/**
 * Decides which of one family's cells in a row are visible, as HBase's scanner would before it
 * counts versions. It must see them in order, and must see every marker that hides one that it
 * sees.
 */
final class Visibility {
  private static final int IRREGULAR = 1;
  private static final int EMPTY_QUALIFIER = 2;
  private static final int FAMILY_TOMBSTONE = 4;

  /** The family's place among those that the page reads. */
  final int order;

  final byte[] name;

  private final long readPoint;
  private final long oldestPut;
  private final long newestPut;
  private final long newestMarker;

  private int findings;
  private long oldestVisible;
  private boolean metUnfinishedWrite;
  private boolean metEmptyQualifier;

  /** Null until the row has one. */
  private Tombstones tombstones;

  Visibility(int order, byte[] name, Retention retention, long readPoint, TimeRange times) {
    this.order = order;
    this.name = name;
    this.readPoint = readPoint;
    boolean isAll = times.isAllTime();
    oldestPut = Math.max(retention.oldestUnexpired(), isAll ? Long.MIN_VALUE : times.getMin());
    newestPut = isAll ? Long.MAX_VALUE : times.getMax() - 1;
    newestMarker = retention.keepsDeletedCells() ? newestPut : Long.MAX_VALUE;
    forgetCells();
  }

  void beginRow() {
    findings = 0;
    tombstones = null;
  }

  boolean admits(CellCursor cell) {
    boolean ordinary =
        cell.type == PUT && tombstones == null && !cell.tagged && cell.qualifierLength != 0;
    return (ordinary && isPlain(cell.sequence, cell.timestamp)) || admitsUnusual(cell);
  }

  /** Whether an ordinary Put is visible, and leaves nothing to record. */
  private boolean isPlain(long sequence, long timestamp) {
    return sequence <= readPoint && timestamp >= oldestVisible && timestamp <= newestPut;
  }

  /** Starts afresh the three records that follow, which say for how long a reading stays true. */
  void forgetCells() {
    // Where nothing can expire, it does not matter how far above zero the timestamps are.
    oldestVisible = oldestPut > 0 ? Long.MAX_VALUE : 0;
    metUnfinishedWrite = false;
    metEmptyQualifier = false;
  }

  /** No visible cell had a lower timestamp. */
  long oldestVisible() {
    return oldestVisible;
  }

  /** Whether a cell was above the read point. */
  boolean metUnfinishedWrite() {
    return metUnfinishedWrite;
  }

  boolean metEmptyQualifier() {
    return metEmptyQualifier;
  }

  /** Two cells sort alike, so which of them wins is up to the scanner. */
  void noteTie() {
    findings |= IRREGULAR;
  }

  /** Whether only the scanner can say what the row holds, from the last cell on. */
  boolean isIrregular() {
    return (findings & IRREGULAR) != 0;
  }

  private boolean admitsUnusual(CellCursor cell) {
    if (cell.sequence > readPoint) {
      metUnfinishedWrite = true;
      return false;
    }
    if (!isLivePut(cell) || cell.timestamp < oldestPut || cell.timestamp > newestPut) {
      return false;
    }
    oldestVisible = Math.min(oldestVisible, cell.timestamp);
    return true;
  }

  private boolean isLivePut(CellCursor cell) {
    if (Tombstones.coversFamily(cell.type)) {
      findings |= FAMILY_TOMBSTONE;
    } else if (cell.qualifierLength == 0) {
      findings |= EMPTY_QUALIFIER;
      metEmptyQualifier = true;
    }
    // Tags may hold a time to live. A family's markers sort among the empty qualifier's cells, and
    // the scanner skips some of them along with that column's old versions.
    int both = FAMILY_TOMBSTONE | EMPTY_QUALIFIER;
    if (cell.tagged || (findings & both) == both) {
      findings |= IRREGULAR;
    }
    if (cell.type == PUT) {
      return tombstones == null || !tombstones.hide(cell);
    }
    if (cell.timestamp <= newestMarker) {
      if (tombstones == null) {
        tombstones = new Tombstones();
      }
      tombstones.add(cell);
    }
    return false;
  }
}
