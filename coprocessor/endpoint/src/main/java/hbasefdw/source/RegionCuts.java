package hbasefdw.source;

import hbasefdw.source.hfile.IndexKeys;
import hbasefdw.source.hfile.IndexKeys.Mark;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.regionserver.Region;
import org.apache.hadoop.hbase.util.Bytes;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keys that divide a region's files into parts of about one size, to be read side by side. */
public final class RegionCuts {
  private static final Logger LOG = LoggerFactory.getLogger(RegionCuts.class);

  /** A smaller part is read in about the time that its call takes. */
  static final long MIN_PART_BYTES = 4 << 20;

  private RegionCuts() {}

  /** Keys are data, so only a caller who may read every row gets any. */
  public static List<byte[]> of(Region anyRegion, int wanted) throws IOException {
    HRegion region = (HRegion) anyRegion;
    RowRange keys = RowRange.of(region.getRegionInfo());
    Scan nothing = keys.toScan(false).setTimeRange(0, 0);
    region.getTableDescriptor().getColumnFamilyNames().forEach(nothing::addFamily);
    try (HookedScanner anchor = new HookedScanner(region, nothing)) {
      FileReaderRules.checkObservers(region, anchor);
      return divide(marksWithin(region, keys), wanted);
    } catch (ScannerNeededException e) {
      return Collections.emptyList();
    }
  }

  private static List<Mark> marksWithin(HRegion region, RowRange keys) {
    try {
      List<Mark> marks = IndexKeys.of(region);
      marks.removeIf(mark -> RowRange.ofRow(mark.row).intersect(keys).isEmpty());
      marks.sort(Comparator.comparing(mark -> mark.row, Bytes.BYTES_COMPARATOR));
      return marks;
    } catch (IOException | RuntimeException | LinkageError e) {
      LOG.debug("hbase_fdw could not read the block indexes of {}", region, e);
      return Collections.emptyList();
    }
  }

  private static List<byte[]> divide(List<Mark> marks, int wanted) {
    long total = marks.stream().mapToLong(mark -> mark.bytes).sum();
    long parts = Math.min(wanted + 1L, total / MIN_PART_BYTES);
    List<byte[]> cuts = new ArrayList<>();
    long before = 0;
    long part = 0;
    byte[] previous = null;
    for (Mark mark : marks) {
      // The blocks of a wide row share its key.
      if (parts > 1 && before * parts / total > part && !Bytes.equals(mark.row, previous)) {
        cuts.add(mark.row);
        part = before * parts / total;
      }
      before += mark.bytes;
      previous = mark.row;
    }
    return cuts;
  }
}
