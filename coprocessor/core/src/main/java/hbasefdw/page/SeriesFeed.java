package hbasefdw.page;

import com.google.protobuf.ByteString;
import hbasefdw.opentsdb.PointBatch;
import hbasefdw.opentsdb.Points;
import hbasefdw.opentsdb.SeriesFilter;
import hbasefdw.opentsdb.WholeHours;
import hbasefdw.operator.PageBudget;
import hbasefdw.operator.Pipeline;
import hbasefdw.plan.Page;
import hbasefdw.plan.Plan;
import hbasefdw.plan.SeriesRow;
import hbasefdw.vector.Bytes;
import hbasefdw.vector.RawColumn;
import hbasefdw.vector.Runs;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/**
 * Feeds a pipeline the points of OpenTSDB's rows. A row may have millions, so a page may end at any
 * of them.
 */
final class SeriesFeed {
  private static final int NO_ROW = -1;
  private static final int BYTES_BESIDES_CELLS = 64;
  private static final byte[] EMPTY = {};

  private final Pipeline pipeline;
  private final PageBudget budget;
  private final SeriesFilter filter;
  private final Points points;
  private final PointBatch batch;
  private final WholeHours hours;
  private final boolean readsAnnotations;
  private final List<SeriesRow> handedBack = new ArrayList<>();
  private final int[] histogramsInRow;

  // Where the last page ended. The key is null if that was between rows.
  private final byte[] resumedKey;
  private final int resumedOffset;

  /** The cells of the filter's rows. */
  private final RawColumn cells = new RawColumn();

  private boolean takesRuns = true;
  private long pointsRead;
  private long histograms;
  private BooleanSupplier isOutOfTime = () -> false;

  // Where this page ended, among the filter's rows.
  private int refusedRow = NO_ROW;
  private int refusedOffset;

  /** The pipeline has the plan that {@link SeriesFilter#forPoints} gives. */
  SeriesFeed(Plan plan, Pipeline pipeline, PageBudget budget, byte[] row, CellPosition position) {
    this.pipeline = pipeline;
    this.budget = budget;
    filter = new SeriesFilter(plan, Pipeline.rowsPerBatch(plan, RawBatch.CAPACITY));
    points = new Points(plan.getMapping().getSeries().getDuplicates());
    Runs runs = new Runs(pipeline.batch().capacity, WholeHours.needsExtremes(plan));
    batch = new PointBatch(plan.getMapping().getCellsList(), filter, pipeline.batch(), runs);
    hours = new WholeHours(plan);
    readsAnnotations = plan.getMapping().getSeries().getAnnotations();
    histogramsInRow = new int[filter.batch.capacity];
    boolean resumes = position != null && position.qualifier().length == Integer.BYTES;
    resumedKey = resumes ? row : null;
    resumedOffset = resumes ? Bytes.readInt(position.qualifier(), 0) : 0;
  }

  void stopWhen(BooleanSupplier isOutOfTime) {
    this.isOutOfTime = isOutOfTime;
  }

  /** Returns how many of the leading rows it consumed whole. */
  int accept(RawBatch rows) {
    int first = 0;
    while (first < rows.size() && refusedRow == NO_ROW) {
      int count = rows.lendKeys(filter.batch, first);
      rows.lendCell(0, cells, first, count);
      filter.screen(count);
      Arrays.fill(histogramsInRow, 0);
      for (int row = 0; row < count && refusedRow == NO_ROW; row++) {
        addRow(row);
      }
      flush();
      int consumed = refusedRow == NO_ROW ? count : refusedRow;
      histograms += Arrays.stream(histogramsInRow, 0, consumed).sum();
      first += consumed;
    }
    return first;
  }

  boolean isFull() {
    return refusedRow != NO_ROW || (hasProgress() && budget.isSpent());
  }

  /** Returns how much it consumed of the next row, or null if nothing. */
  CellPosition coveredOfRefused() {
    byte[] offset = ByteBuffer.allocate(Integer.BYTES).putInt(refusedOffset).array();
    return refusedOffset == 0 ? null : new CellPosition(EMPTY, offset, 0, 0);
  }

  void finish(Page.Builder page) {
    page.addAllSeriesRows(handedBack).setPointsRead(pointsRead).setHistogramsSkipped(histograms);
  }

  private void addRow(int row) {
    boolean passes = filter.passes(row);
    if (cells.lengths[row] == RawColumn.MISSING || !(passes || filter.batch.isHandedBack(row))) {
      return;
    }
    if (!passes || readsAnnotations || !readPoints(row)) {
      handBack(row);
      return;
    }
    histogramsInRow[row] = points.histograms();
    int first = points.countBefore(firstOffset(row));
    boolean isRun =
        takesRuns && first == 0 && points.count() > 1 && hours.isWhole(filter.hour(row));
    if (!isRun || !addRun(row)) {
      addPoints(row, first);
    }
  }

  private boolean readPoints(int row) {
    return points.read(cells.data, cells.offsets[row], cells.lengths[row]);
  }

  private boolean addRun(int row) {
    if (!batch.hasRuns()) {
      flush();
    }
    boolean isAdded = refusedRow == NO_ROW && batch.addRun(row, points);
    if (batch.isFull()) {
      flush();
    }
    return isAdded;
  }

  private void addPoints(int row, int first) {
    if (batch.hasRuns()) {
      flush();
      readPoints(row); // The flush may have read other rows.
    }
    for (int next = first; next < points.count() && refusedRow == NO_ROW; ) {
      next = batch.add(row, points, next);
      if (batch.isFull()) {
        flush();
      }
    }
  }

  /** A point that is handed back cannot stand for others. */
  private void spellOutRuns() {
    int[] rows = IntStream.range(0, batch.size()).map(batch::rowOf).toArray();
    takesRuns = false;
    batch.clear();
    for (int row : rows) {
      readPoints(row);
      addPoints(row, 0);
    }
    flush();
  }

  private int firstOffset(int row) {
    RawColumn keys = filter.batch.keys;
    boolean isResumed =
        resumedKey != null
            && Bytes.compare(
                    keys.data,
                    keys.offsets[row],
                    keys.lengths[row],
                    resumedKey,
                    0,
                    resumedKey.length)
                == 0;
    return isResumed ? resumedOffset : 0;
  }

  private void handBack(int row) {
    flush();
    if (refusedRow != NO_ROW) {
      return;
    }
    if (mustStop()) {
      refusedRow = row;
      return;
    }
    RawColumn keys = filter.batch.keys;
    handedBack.add(
        SeriesRow.newBuilder()
            .setKey(ByteString.copyFrom(keys.data, keys.offsets[row], keys.lengths[row]))
            .setCells(ByteString.copyFrom(cells.data, cells.offsets[row], cells.lengths[row]))
            .setFirstOffset(firstOffset(row))
            .build());
    budget.spendRow((long) BYTES_BESIDES_CELLS + keys.lengths[row] + cells.lengths[row]);
  }

  private void flush() {
    if (batch.size() == 0) {
      return;
    }
    boolean stops = mustStop();
    int covered = stops ? 0 : pipeline.process(batch.size());
    if (covered == 0 && !stops) {
      spellOutRuns();
      return;
    }
    pointsRead += batch.pointsIn(covered);
    if (covered < batch.size()) {
      refusedRow = batch.rowOf(covered);
      refusedOffset = batch.offsetOf(covered);
    }
    batch.clear();
  }

  private boolean hasProgress() {
    return pointsRead > 0 || !handedBack.isEmpty();
  }

  private boolean mustStop() {
    return hasProgress() && (budget.isSpent() || isOutOfTime.getAsBoolean());
  }
}
