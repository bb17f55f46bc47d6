package hbasefdw.source.hfile;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.io.hfile.HFile;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.regionserver.HStore;
import org.apache.hadoop.hbase.regionserver.HStoreFile;
import org.apache.hadoop.hbase.regionserver.KeyValueScanner;
import org.apache.hadoop.hbase.regionserver.StoreFileReader;
import org.apache.hadoop.hbase.regionserver.StoreFileScanner;

/**
 * The files and memstore segments of one family that a scan would read. They stay readable, through
 * flushes and compactions, until it is closed.
 */
public final class PinnedStore implements AutoCloseable {
  /** A path would not do: both halves of a split file have the same one. */
  private static final Map<StoreFileReader, Long> FILE_NUMBERS =
      Collections.synchronizedMap(new WeakHashMap<>());

  private static final AtomicLong LAST_FILE_NUMBER = new AtomicLong();

  private final HStore store;
  private final Scan scan;
  private final long readPoint;
  private final long oldestUnexpired;
  private final List<KeyValueScanner> pins;
  private final List<KeyValueScanner> streams = new ArrayList<>();

  /** A scanner at {@code readPoint} must stay open, or a flush may drop what is visible there. */
  public PinnedStore(HRegion region, byte[] family, Scan scan, long readPoint, long oldestUnexpired)
      throws IOException {
    this.store = region.getStore(family);
    this.scan = scan;
    this.readPoint = readPoint;
    this.oldestUnexpired = oldestUnexpired;
    this.pins =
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
            /* onlyLatestVersion= */ scan.getTimeRange().getMax() == Long.MAX_VALUE);
  }

  /** Returns the files that the scan needs, apart from those with the given numbers. */
  public List<FileBlocks> filesBesides(Set<Long> numbers) throws IOException {
    List<FileBlocks> files = new ArrayList<>();
    for (KeyValueScanner pin : pins) {
      if (pin.isFileScanner() && pin.shouldUseScanner(scan, store, oldestUnexpired)) {
        StoreFileReader reader = PrivateApi.reader((StoreFileScanner) pin);
        if (numbers.isEmpty() || !numbers.contains(numberOf(reader))) {
          files.add(new FileBlocks(this, reader, scan.getCacheBlocks()));
        }
      }
    }
    return files;
  }

  /** Returns a number for every file, needed or not, which no other file in this server has. */
  public List<Long> fileNumbers() throws IOException {
    return readers().stream().map(PinnedStore::numberOf).collect(Collectors.toList());
  }

  /** No cell or tombstone in the files is newer. */
  public long newestTimestamp() throws IOException {
    return readers().stream()
        .filter(reader -> reader.getEntries() > 0)
        .mapToLong(StoreFileReader::getMaxTimestamp)
        .max()
        .orElse(Long.MIN_VALUE);
  }

  public List<MemstoreCells> segments() {
    List<MemstoreCells> segments = new ArrayList<>();
    for (KeyValueScanner pin : pins) {
      if (!pin.isFileScanner() && pin.shouldUseScanner(scan, store, oldestUnexpired)) {
        segments.add(new MemstoreCells(pin));
      }
    }
    return segments;
  }

  @Override
  public void close() {
    streams.forEach(KeyValueScanner::close);
    pins.forEach(KeyValueScanner::close);
  }

  HStore store() {
    return store;
  }

  /** Opens a pinned file once more, as a stream. Null if a compaction has since replaced it. */
  HFile.Reader openStream(StoreFileReader pinned) throws IOException {
    for (HStoreFile file : store.getStorefiles()) {
      if (file.getReader() == pinned) {
        StoreFileScanner stream =
            file.getStreamScanner(
                /* canUseDropBehind= */ false,
                scan.getCacheBlocks(),
                /* isCompaction= */ false,
                readPoint,
                /* scannerOrder= */ 0,
                /* canOptimizeForNonNullColumn= */ false);
        streams.add(stream);
        return PrivateApi.reader(stream).getHFileReader();
      }
    }
    return null;
  }

  private List<StoreFileReader> readers() throws IOException {
    List<StoreFileReader> readers = new ArrayList<>();
    for (KeyValueScanner pin : pins) {
      if (pin.isFileScanner()) {
        readers.add(PrivateApi.reader((StoreFileScanner) pin));
      }
    }
    return readers;
  }

  private static long numberOf(StoreFileReader reader) {
    return FILE_NUMBERS.computeIfAbsent(reader, unused -> LAST_FILE_NUMBER.incrementAndGet());
  }
}
