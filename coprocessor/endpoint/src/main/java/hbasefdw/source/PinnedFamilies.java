package hbasefdw.source;

import hbasefdw.source.hfile.FileBlocks;
import hbasefdw.source.hfile.MemstoreCells;
import hbasefdw.source.hfile.PinnedStore;
import hbasefdw.source.hfile.Retention;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.hbase.client.Scan;

/** The files and memstores of the families that a page reads, at its read point. */
final class PinnedFamilies implements AutoCloseable {
  private final RegionRead read;
  private final HookedScanner anchor;
  private final List<PinnedStore> stores = new ArrayList<>();
  private final List<Retention> retentions = new ArrayList<>();
  private Scan scan;

  /** The anchor has passed the security hooks, and must stay open: it holds the read point. */
  PinnedFamilies(RegionRead read, HookedScanner anchor) {
    this.read = read;
    this.anchor = anchor;
  }

  /** Comes first. Only the first call counts. */
  void pin(RowRange span) throws IOException {
    if (scan != null) {
      return;
    }
    FileReaderRules.check(read, anchor);
    scan = read.scan(span, false);
    for (byte[] name : read.families) {
      Retention retention = new Retention(read.region, name, scan);
      FileReaderRules.refuseSetting(retention.sparesSome(), "MIN_VERSIONS");
      retentions.add(retention);
      stores.add(
          new PinnedStore(read.region, name, scan, readPoint(), retention.oldestUnexpired()));
    }
  }

  long readPoint() {
    return anchor.readPoint();
  }

  long[] oldestUnexpired() {
    return retentions.stream().mapToLong(Retention::oldestUnexpired).toArray();
  }

  Set<Long> fileNumbers() throws IOException {
    Set<Long> numbers = new HashSet<>();
    for (PinnedStore store : stores) {
      numbers.addAll(store.fileNumbers());
    }
    return numbers;
  }

  /** No cell or tombstone in the files is newer. */
  long newestTimestamp() throws IOException {
    long newest = Long.MIN_VALUE;
    for (PinnedStore store : stores) {
      newest = Math.max(newest, store.newestTimestamp());
    }
    return newest;
  }

  /** Each queue of cursors needs its own. */
  List<Visibility> newVisibilities() {
    List<Visibility> families = new ArrayList<>();
    for (int order = 0; order < stores.size(); order++) {
      byte[] name = read.families.get(order);
      families.add(
          new Visibility(order, name, retentions.get(order), readPoint(), scan.getTimeRange()));
    }
    return families;
  }

  CursorQueue openFiles(List<Visibility> families) throws IOException {
    return new CursorQueue(fileCursors(families, Collections.emptySet()));
  }

  /** Opens the memstores and the other files. Any earlier such queue becomes void. */
  CursorQueue openAllBesides(List<Visibility> families, Set<Long> files) throws IOException {
    List<CellCursor> cursors = fileCursors(families, files);
    for (Visibility family : families) {
      for (MemstoreCells segment : stores.get(family.order).segments()) {
        cursors.add(new MemstoreCursor(family, segment, read.lease));
      }
    }
    return new CursorQueue(cursors);
  }

  @Override
  public void close() {
    stores.forEach(PinnedStore::close);
  }

  private List<CellCursor> fileCursors(List<Visibility> families, Set<Long> besides)
      throws IOException {
    List<CellCursor> cursors = new ArrayList<>();
    for (Visibility family : families) {
      for (FileBlocks file : stores.get(family.order).filesBesides(besides)) {
        cursors.add(BlockCursor.open(family, file, read.lease));
      }
    }
    return cursors;
  }
}
