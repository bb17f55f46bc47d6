package hbasefdw.opentsdb;

import static hbasefdw.vector.InvalidPlanException.require;

import com.google.protobuf.ByteString;
import hbasefdw.plan.CellAddress;
import hbasefdw.plan.Mapping;
import hbasefdw.plan.Series;
import hbasefdw.plan.UidVerdicts.Verdict;
import hbasefdw.vector.Batch;
import hbasefdw.vector.Bytes;
import hbasefdw.vector.RawColumn;
import hbasefdw.vector.Verdicts;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Gives a batch of HBase's rows the mapping's cells that come from their keys. */
final class SeriesKeys {
  // The places in Series.named.
  private static final int METRICS = 0;
  private static final int TAG_NAMES = 1;
  private static final int TAG_VALUES = 2;

  private final Series series;
  private final Batch batch;
  private final List<CellAddress> cells;
  private final Verdicts[] named;
  private final Map<ByteString, Long> tagUids = new HashMap<>();
  private final int hourAt;
  private final int tagsAt;
  private final int pairWidth;
  private final boolean[] fits;

  SeriesKeys(Mapping mapping, Batch batch) {
    series = mapping.getSeries();
    this.batch = batch;
    cells = mapping.getCellsList();
    require(
        series.getSaltWidth() >= 0
            && series.getSaltWidth() <= Long.BYTES
            && isUidWidth(series.getMetricWidth())
            && isUidWidth(series.getTagkWidth())
            && isUidWidth(series.getTagvWidth()),
        "a width in the key of a series is not valid");
    named = series.getNamedList().stream().map(Verdicts::new).toArray(Verdicts[]::new);
    require(named.length == 0 || named.length == TAG_VALUES + 1, "named uids lack a kind");
    series.getTagsList().forEach(tag -> tagUids.put(tag.getName(), tag.getUid()));
    hourAt = series.getSaltWidth() + series.getMetricWidth();
    tagsAt = hourAt + Integer.BYTES;
    pairWidth = series.getTagkWidth() + series.getTagvWidth();
    fits = new boolean[batch.capacity];
    for (RawColumn cell : batch.cells) {
      cell.pointAt(new byte[0], new int[batch.capacity], new int[batch.capacity]);
      Arrays.fill(cell.lengths, RawColumn.MISSING);
    }
  }

  static boolean isInKey(CellAddress.Part part) {
    return part == CellAddress.Part.METRIC
        || part == CellAddress.Part.TAG
        || part == CellAddress.Part.TAGS;
  }

  /** Reads the batch's first keys, and hands back those that are of no use here. */
  void split(int count) {
    for (int row = 0; row < count; row++) {
      int tagBytes = batch.keys.lengths[row] - tagsAt;
      fits[row] = tagBytes >= 0 && tagBytes % pairWidth == 0 && hasNames(row);
      if (!fits[row]) {
        batch.handBack(row);
      }
    }
    for (int slot = 0; slot < cells.size(); slot++) {
      if (cells.get(slot).getPart() == CellAddress.Part.TAGS) {
        pointAtTags(batch.cells[slot], count);
      } else if (isInKey(cells.get(slot).getPart())) {
        copyUids(cells.get(slot), batch.cells[slot], count);
      }
    }
  }

  /** Returns the start of a row's hour, in milliseconds. Its key must fit. */
  long hour(int row) {
    return 1000 * uidAt(row, hourAt, Integer.BYTES);
  }

  private static boolean isUidWidth(int width) {
    return width >= 1 && width <= Long.BYTES;
  }

  private long uidAt(int row, int at, int width) {
    return Bytes.readPrefix(batch.keys.data, batch.keys.offsets[row] + at, width)
        >>> (Long.SIZE - Byte.SIZE * width);
  }

  private long metric(int row) {
    return uidAt(row, series.getSaltWidth(), series.getMetricWidth());
  }

  private long tagName(int row, int pair) {
    return uidAt(row, pair, series.getTagkWidth());
  }

  private long tagValue(int row, int pair) {
    return uidAt(row, pair + series.getTagkWidth(), series.getTagvWidth());
  }

  private boolean hasNames(int row) {
    if (named.length == 0) {
      return true;
    }
    for (int pair = tagsAt; pair < batch.keys.lengths[row]; pair += pairWidth) {
      if (named[TAG_NAMES].of(tagName(row, pair)) != Verdict.HOLDS
          || named[TAG_VALUES].of(tagValue(row, pair)) != Verdict.HOLDS) {
        return false;
      }
    }
    return named[METRICS].of(metric(row)) == Verdict.HOLDS;
  }

  private void pointAtTags(RawColumn target, int count) {
    target.data = batch.keys.data;
    for (int row = 0; row < count; row++) {
      target.offsets[row] = batch.keys.offsets[row] + tagsAt;
      target.lengths[row] = fits[row] ? batch.keys.lengths[row] - tagsAt : RawColumn.MISSING;
    }
  }

  private void copyUids(CellAddress cell, RawColumn target, int count) {
    if (target.data.length == 0) {
      target.data = new byte[Long.BYTES * batch.capacity];
      Arrays.setAll(target.offsets, row -> Long.BYTES * row);
    }
    ByteBuffer uids = ByteBuffer.wrap(target.data);
    boolean isMetric = cell.getPart() == CellAddress.Part.METRIC;
    Long tag = tagUids.get(cell.getQualifier());
    for (int row = 0; row < count; row++) {
      int end = fits[row] ? batch.keys.lengths[row] : 0;
      boolean isThere = isMetric && fits[row] && (metric(row) != 0 || end > tagsAt);
      long uid = isThere ? metric(row) : 0;
      for (int pair = tagsAt; !isMetric && tag != null && pair < end; pair += pairWidth) {
        if (tagName(row, pair) == tag) {
          isThere = true;
          uid = tagValue(row, pair);
        }
      }
      uids.putLong(target.offsets[row], uid);
      target.lengths[row] = isThere ? Long.BYTES : RawColumn.MISSING;
    }
  }
}
