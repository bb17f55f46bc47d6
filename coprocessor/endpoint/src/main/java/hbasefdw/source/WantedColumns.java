package hbasefdw.source;

import hbasefdw.page.CellAddress;
import hbasefdw.page.CellAddress.Part;
import hbasefdw.page.RawBatch;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Picks out the cells of one family that a query needs. A row's cells and the wanted qualifiers are
 * both sorted, so most cells cost one comparison of two numbers.
 */
final class WantedColumns {
  static final int NOT_WANTED = -1;
  static final long NO_HEAD = Long.MAX_VALUE;

  /** A wanted qualifier as two words, which settle without a loop that a cell has it. */
  private static final class Name {
    /** No cell's, if the words do not hold all of it. */
    final int length;

    final long first;
    final long firstMask;
    final long second;
    final long secondMask;
    final int valueSlot;
    final long nextHead;

    Name(byte[] qualifier, int valueSlot, long nextHead) {
      byte[] words = Arrays.copyOf(qualifier, 2 * Long.BYTES);
      length = qualifier.length <= words.length ? qualifier.length : -1;
      first = Bytes.toLong(words);
      firstMask = CellView.leadingBytes(qualifier.length);
      second = Bytes.toLong(words, Long.BYTES);
      secondMask = CellView.leadingBytes(Math.max(qualifier.length - Long.BYTES, 0));
      this.valueSlot = valueSlot;
      this.nextHead = nextHead;
    }
  }

  private final byte[][] qualifiers;
  private final Name[] names;
  private final long[] heads;
  private final int[] valueSlots;
  private final int[] timestampSlots;

  /** Null if the query has none that this family adds to. */
  private final RowSummaries.Family summaries;

  /** The first qualifier that the row has not got past. */
  private int next;

  private final boolean takesOffers;
  private final RawBatch.Cells offered;

  WantedColumns(byte[] family, List<CellAddress> cells, RowSummaries summaries) {
    this.summaries = summaries.of(family);
    NavigableSet<byte[]> named = new TreeSet<>(Bytes.BYTES_COMPARATOR);
    cells.stream().filter(cell -> names(cell, family)).forEach(cell -> named.add(cell.qualifier()));
    qualifiers = named.toArray(new byte[0][]);
    heads = new long[qualifiers.length];
    Arrays.setAll(
        heads, i -> head(Bytes.toLong(Arrays.copyOf(qualifiers[i], Long.BYTES)), Long.BYTES));
    valueSlots = new int[qualifiers.length];
    Arrays.fill(valueSlots, NOT_WANTED);
    timestampSlots = valueSlots.clone();
    for (int slot = 0; slot < cells.size(); slot++) {
      CellAddress cell = cells.get(slot);
      if (names(cell, family)) {
        int[] slots = cell.part() == Part.VALUE ? valueSlots : timestampSlots;
        slots[Arrays.binarySearch(qualifiers, cell.qualifier(), Bytes.BYTES_COMPARATOR)] = slot;
      }
    }
    names = new Name[qualifiers.length];
    Arrays.setAll(names, i -> new Name(qualifiers[i], valueSlots[i], headAt(i + 1)));
    offered = new RawBatch.Cells(qualifiers.length);
    takesOffers =
        this.summaries == null
            && Arrays.stream(timestampSlots).allMatch(slot -> slot == NOT_WANTED)
            && Arrays.stream(heads).allMatch(head -> head != NO_HEAD);
  }

  void beginRow() {
    next = 0;
  }

  boolean wantsMore() {
    return summaries != null || next < heads.length;
  }

  /** Takes the row's next visible cell, and copies what is wanted of it to the batch's last row. */
  void take(CellView cell, RawBatch batch) {
    if (summaries != null) {
      summaries.add(cell);
    }
    if (next < heads.length) {
      long head = head(Bytes.toLong(cell.qualifier, cell.qualifierOffset), cell.qualifierLength);
      int column = claim(head, cell.qualifier, cell.qualifierOffset, cell.qualifierLength);
      copy(column, cell, batch);
    }
  }

  /** Whether {@link #offer} may stand in for {@link #take}. */
  boolean takesOffers() {
    return takesOffers;
  }

  /** Returns the head of the next qualifier that is wanted of the row, or {@link #NO_HEAD}. */
  long nextHead() {
    return headAt(next);
  }

  /** If not, a cell whose qualifier is at the start of this word need not be offered. */
  static boolean reaches(long word, long nextHead) {
    return head(word, Long.BYTES) >= nextHead;
  }

  /**
   * Takes the row's next visible cell, but leaves the copying to {@link #takeOffered}.
   *
   * @param word starts with the qualifier, of which {@code data} need hold only the rest; two words
   *     must fit there
   * @return {@link #nextHead}
   */
  long offer(long word, byte[] data, int qualifier, int length, int value, int valueLength) {
    Name name = names[next];
    if (length == name.length
        && (word & name.firstMask) == name.first
        && (Bytes.toLong(data, qualifier + Long.BYTES) & name.secondMask) == name.second) {
      next++;
      offered.add(name.valueSlot, value, valueLength);
      return name.nextHead;
    }
    int column = claim(head(word, length), data, qualifier, length);
    if (column != NOT_WANTED) {
      offered.add(valueSlots[column], value, valueLength);
    }
    return nextHead();
  }

  void takeOffered(byte[] data, RawBatch batch) {
    batch.moveCells(offered, data);
  }

  private long headAt(int column) {
    return column < heads.length ? heads[column] : NO_HEAD;
  }

  private static boolean names(CellAddress cell, byte[] family) {
    return (cell.part() == Part.VALUE || cell.part() == Part.TIMESTAMP)
        && Arrays.equals(cell.family(), family);
  }

  /**
   * Returns the qualifier's index, but only for the row's first cell of that column: the newest. It
   * reads only the bytes that come after the head.
   */
  private int claim(long head, byte[] qualifier, int offset, int length) {
    while (head >= heads[next]) {
      int order =
          head > heads[next] ? 1 : compareBeyondHead(qualifier, offset, length, qualifiers[next]);
      if (order == 0) {
        return next++;
      }
      if (order < 0 || ++next == heads.length) {
        break;
      }
    }
    return NOT_WANTED;
  }

  private void copy(int column, CellView cell, RawBatch batch) {
    if (column != NOT_WANTED) {
      if (valueSlots[column] != NOT_WANTED) {
        batch.setCell(valueSlots[column], cell.value, cell.valueOffset, cell.valueLength);
      }
      if (timestampSlots[column] != NOT_WANTED) {
        batch.setCell(timestampSlots[column], cell.timestamp);
      }
    }
  }

  private static int compareBeyondHead(byte[] qualifier, int offset, int length, byte[] wanted) {
    int common = Math.min(length, wanted.length);
    for (int i = Long.BYTES; i < common; i++) {
      if (qualifier[offset + i] != wanted[i]) {
        return Byte.toUnsignedInt(qualifier[offset + i]) - Byte.toUnsignedInt(wanted[i]);
      }
    }
    return length - wanted.length;
  }

  /** A qualifier's first eight bytes, padded with zeros, as a number that sorts as they do. */
  private static long head(long firstWord, int length) {
    return (firstWord & CellView.leadingBytes(length)) ^ Long.MIN_VALUE;
  }
}
