package hbasefdw.source.hfile;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.regionserver.HStore;
import org.apache.hadoop.hbase.regionserver.KeyValueScanner;
import org.apache.hadoop.hbase.regionserver.StoreFileScanner;
import org.apache.hadoop.hbase.util.EnvironmentEdgeManager;

/** Keeps stores' files and memstores readable, through flushes and compactions, until closed. */
public final class PinnedStores implements AutoCloseable {
  /** The parts of one family's store that a scan would read. */
  public static final class Store {
    public final List<FileBlocks> files = new ArrayList<>();
    public final List<MemstoreCells> segments = new ArrayList<>();

    /** Cells with a lower timestamp are past the family's time to live. */
    public final long oldestUnexpired;

    private Store(long oldestUnexpired) {
      this.oldestUnexpired = oldestUnexpired;
    }
  }

  private final List<KeyValueScanner> pins = new ArrayList<>();

  /** A scanner at {@code readPoint} must stay open, or a flush may drop what is visible there. */
  public Store pin(HRegion region, byte[] family, Scan scan, long readPoint) throws IOException {
    HStore store = region.getStore(family);
    List<KeyValueScanner> scanners =
        store.getScanners(
            scan.getCacheBlocks(),
            /* usePread= */ true,
            /* isCompaction= */ false,
            /* matcher= */ null,
            scan.getStartRow(),
            scan.includeStartRow(),
            scan.getStopRow(),
            scan.includeStopRow(),
            readPoint,
            /* onlyLatestVersion= */ true);
    pins.addAll(scanners);

    Store pinned = new Store(EnvironmentEdgeManager.currentTime() - store.getScanInfo().getTtl());
    for (KeyValueScanner scanner : scanners) {
      if (!scanner.shouldUseScanner(scan, store, pinned.oldestUnexpired)) {
        continue;
      }
      if (scanner.isFileScanner()) {
        pinned.files.add(
            new FileBlocks(PrivateApi.reader((StoreFileScanner) scanner), scan.getCacheBlocks()));
      } else {
        pinned.segments.add(new MemstoreCells(scanner));
      }
    }
    return pinned;
  }

  @Override
  public void close() {
    for (KeyValueScanner pin : pins) {
      pin.close();
    }
  }
}
