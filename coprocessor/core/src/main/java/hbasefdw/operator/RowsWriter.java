package hbasefdw.operator;

import com.google.protobuf.ByteString;
import hbasefdw.plan.Rows;
import hbasefdw.vector.Batch;
import hbasefdw.vector.RawColumn;
import hbasefdw.vector.StringsWriter;
import hbasefdw.vector.Values;
import java.util.Arrays;

/** Collects the undecoded rows of a reply. */
final class RowsWriter {
  private final PageBudget budget;

  // In both, the key comes first and then the cells.
  private final RawColumn[] sources;
  private final StringsWriter[] writers;

  private final ByteString.Output handedBackFlags = ByteString.newOutput();
  private int count;

  RowsWriter(Batch batch, PageBudget budget) {
    this.budget = budget;
    sources = new RawColumn[1 + batch.cells.length];
    Arrays.setAll(sources, i -> i == 0 ? batch.keys : batch.cells[i - 1]);
    writers = new StringsWriter[sources.length];
    Arrays.setAll(writers, i -> new StringsWriter());
  }

  int count() {
    return count;
  }

  /** Adds a row of the current batch, and charges the budget for it. */
  void add(int row, boolean handedBack) {
    long bytes = 1;
    for (int i = 0; i < sources.length; i++) {
      RawColumn source = sources[i];
      writers[i].add(source.data, source.offsets[row], source.lengths[row]);
      bytes += Integer.BYTES + Math.max(source.lengths[row], 0);
    }
    endRow(handedBack);
    budget.spendRow(bytes);
  }

  /** Copies a row of the current batch, for {@link #addCopy} to add later. */
  byte[][] copy(int row) {
    byte[][] copy = new byte[sources.length][];
    for (int i = 0; i < sources.length; i++) {
      RawColumn source = sources[i];
      if (source.lengths[row] != RawColumn.MISSING) {
        int offset = source.offsets[row];
        copy[i] = Arrays.copyOfRange(source.data, offset, offset + source.lengths[row]);
      }
    }
    return copy;
  }

  /** Returns the memory that a copy, or null, holds. */
  static long sizeOf(byte[][] copy) {
    if (copy == null) {
      return 0;
    }
    long bytes = Values.ARRAY_OVERHEAD;
    for (byte[] part : copy) {
      bytes += Values.REFERENCE_BYTES + (part == null ? 0 : Values.ARRAY_OVERHEAD + part.length);
    }
    return bytes;
  }

  /** Adds a row that passed, and that the caller has paid for. */
  void addCopy(byte[][] copy) {
    for (int i = 0; i < writers.length; i++) {
      writers[i].add(copy[i]);
    }
    endRow(false);
  }

  private void endRow(boolean handedBack) {
    handedBackFlags.write(handedBack ? 1 : 0);
    count++;
  }

  Rows toMessage() {
    Rows.Builder rows =
        Rows.newBuilder()
            .setKeys(writers[0].toMessage())
            .setHandedBack(handedBackFlags.toByteString());
    for (int i = 1; i < writers.length; i++) {
      rows.addCells(writers[i].toMessage());
    }
    return rows.build();
  }
}
