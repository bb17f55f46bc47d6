package hbasefdw.source;

import hbasefdw.page.CellAddress;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Picks out the cells of one family that a query needs. A row's cells and the wanted qualifiers are
 * both sorted, so most cells cost one comparison of two numbers.
 */
final class WantedColumns {
  static final int NOT_WANTED = -1;

  private final int[] slots;
  private final byte[][] qualifiers;
  private final long[] heads;

  /** The first qualifier that the row has not got past. */
  private int next;

  WantedColumns(byte[] family, List<CellAddress> cells) {
    slots =
        IntStream.range(0, cells.size())
            .filter(slot -> Arrays.equals(cells.get(slot).family(), family))
            .boxed()
            .sorted(
                Comparator.comparing(slot -> cells.get(slot).qualifier(), Bytes.BYTES_COMPARATOR))
            .mapToInt(Integer::intValue)
            .toArray();
    qualifiers = new byte[slots.length][];
    heads = new long[slots.length];
    for (int i = 0; i < slots.length; i++) {
      qualifiers[i] = cells.get(slots[i]).qualifier();
      heads[i] = head(Arrays.copyOf(qualifiers[i], Long.BYTES), 0, Long.BYTES);
    }
  }

  void beginRow() {
    next = 0;
  }

  /** Returns the cell's slot, but only for the row's first cell of that column: the newest. */
  int claimSlot(CellCursor cell) {
    if (next == heads.length) {
      return NOT_WANTED;
    }
    long head = head(cell.qualifier, cell.qualifierOffset, cell.qualifierLength);
    while (head >= heads[next]) {
      int order = head > heads[next] ? 1 : compareBeyondHead(cell, qualifiers[next]);
      if (order == 0) {
        return slots[next++];
      }
      if (order < 0 || ++next == heads.length) {
        break;
      }
    }
    return NOT_WANTED;
  }

  private static int compareBeyondHead(CellCursor cell, byte[] wanted) {
    int common = Math.min(cell.qualifierLength, wanted.length);
    for (int i = Long.BYTES; i < common; i++) {
      byte actual = cell.qualifier[cell.qualifierOffset + i];
      if (actual != wanted[i]) {
        return Byte.toUnsignedInt(actual) - Byte.toUnsignedInt(wanted[i]);
      }
    }
    return cell.qualifierLength - wanted.length;
  }

  /** The first eight bytes, padded with zeros, as a number that sorts as they do. */
  private static long head(byte[] bytes, int offset, int length) {
    long padding = length < Long.BYTES ? -1L >>> (Byte.SIZE * length) : 0;
    return (Bytes.toLong(bytes, offset) & ~padding) ^ Long.MIN_VALUE;
  }
}
