package hbasefdw.indexing;

import hbasefdw.index.Index;
import hbasefdw.index.IndexedRow;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Turns rows into entries many at a time, in bounded memory. Not thread-safe. */
final class RowBuffer {
  interface Sink {
    /** All of a row's entries come in one call. */
    void accept(List<byte[]> entries) throws IOException;
  }

  private static final int FULL_WEIGHT = 1 << 20;
  private static final int FULL_ENTRIES = 2048;

  private final Index index;
  private final boolean skipsLargeRows;
  private final Sink sink;
  private final List<IndexedRow> rows = new ArrayList<>();
  private int weight;

  RowBuffer(Index index, boolean skipsLargeRows, Sink sink) {
    this.index = index;
    this.skipsLargeRows = skipsLargeRows;
    this.sink = sink;
  }

  void add(IndexedRow row) throws IOException {
    if (row.hasVersions() || index.coversEveryRow()) {
      rows.add(row);
      weight += row.weight();
    }
    if (weight >= FULL_WEIGHT) {
      flush();
    }
  }

  void flush() throws IOException {
    if (rows.isEmpty()) {
      return;
    }
    index.decode(rows);
    List<byte[]> entries = new ArrayList<>();
    long bytes = 0;
    for (IndexedRow row : rows) {
      List<byte[]> own = row.entries();
      if (skipsLargeRows && row.isTooLarge()) {
        continue;
      }
      for (byte[] entry : own) {
        entries.add(entry);
        bytes += entry.length;
      }
      if (entries.size() >= FULL_ENTRIES || bytes >= FULL_WEIGHT) {
        sink.accept(entries);
        entries = new ArrayList<>();
        bytes = 0;
      }
    }
    rows.clear();
    weight = 0;
    if (!entries.isEmpty()) {
      sink.accept(entries);
    }
  }
}
