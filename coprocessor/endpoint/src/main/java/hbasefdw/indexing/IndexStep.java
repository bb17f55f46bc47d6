package hbasefdw.indexing;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import hbasefdw.index.Entries;
import hbasefdw.index.Index;
import hbasefdw.index.IndexedRow;
import hbasefdw.page.IndexTask;
import hbasefdw.page.IndexTask.State;
import hbasefdw.page.IndexTask.Step;
import hbasefdw.page.KeyRange;
import hbasefdw.page.PageProgress;
import hbasefdw.page.ScannerReason;
import hbasefdw.source.RowRange;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Semaphore;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.RegionTooBusyException;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.regionserver.Region;

/** Takes one of the steps of index.proto, for as long as a page may last. */
final class IndexStep {
  /** These wait for other servers' ordinary handlers, so a server takes one at a time. */
  private static final Set<Step> WAITING_STEPS =
      EnumSet.of(Step.MARK_READY, Step.FIND_MISSING, Step.FIND_SPARE, Step.RETIRE_SPARE);

  private static final Semaphore WAITING_HANDLERS = new Semaphore(1);

  private final RegionIndexes indexes;
  private final Region region;
  private final ServerLink link;
  private final IndexTask task;
  private final List<KeyRange> ranges;
  private final long deadline;
  private byte[] resumeRow;
  private boolean resumeInclusive;
  private long rowsRead;

  IndexStep(
      RegionIndexes indexes, ServerLink link, IndexTask task, List<KeyRange> ranges, long millis) {
    this.indexes = indexes;
    this.link = link;
    this.task = task;
    this.ranges = ranges;
    region = indexes.region;
    deadline = System.nanoTime() + MILLISECONDS.toNanos(millis);
  }

  PageProgress take() throws IOException {
    boolean waits = WAITING_STEPS.contains(task.step());
    if (waits && !WAITING_HANDLERS.tryAcquire()) {
      throw new RegionTooBusyException("This server is verifying an index for another call");
    }
    try {
      if (task.step() == Step.LIST) {
        list();
      } else if (task.step() == Step.FIND_SPARE || task.step() == Step.RETIRE_SPARE) {
        sweep();
      } else {
        task.setState(takeForIndex());
      }
    } catch (EntryTable.GoneException e) {
      task.setState(State.STALE);
    } finally {
      if (waits) {
        WAITING_HANDLERS.release();
      }
    }
    return new PageProgress(
        resumeRow, resumeInclusive, null, 0, 0, rowsRead, ScannerReason.NONE, "");
  }

  private State takeForIndex() throws IOException {
    Index index = indexes.find(it -> it.id() == task.indexId());
    if (index == null) {
      return State.DROPPED;
    }
    Step step = task.step();
    if (step != Step.LOOK_UP && step != Step.CHECK_REGION) {
      Rights.requireAdministrator(link, region.getRegionInfo().getTable());
    }
    boolean showsRows = step == Step.LOOK_UP || step == Step.FIND_MISSING;
    if (showsRows && !Rights.maySeeAllOf(index, region)) {
      return State.HIDDEN;
    }
    EntryTable entries = indexes.entriesOf(index);
    switch (step) {
      case LOOK_UP:
        return lookUp(index, entries) ? State.READY : State.BUILDING;
      case MARK_READY:
        return entries.markReady(index.id(), task.buildId()) ? State.READY : State.BUILDING;
      case BEGIN:
        ownPart();
        indexes.beginBuild(index, task.buildId());
        return State.READY;
      case FILL:
        readRows(index, new RowBuffer(index, false, entries::write));
        return State.READY;
      case FIND_MISSING:
        readRows(index, new RowBuffer(index, true, due -> reportMissing(entries, due)));
        return State.READY;
      default:
        ownPart();
        return indexes.keeps(index) ? State.READY : State.STALE;
    }
  }

  private void list() throws IOException {
    for (Index index : indexes.all) {
      if (Rights.maySeeAllOf(index, region)) {
        task.addDefinition(index.toBytes());
      }
    }
  }

  /** Returns whether the index was ready throughout. */
  private boolean lookUp(Index index, EntryTable entries) throws IOException {
    task.setGraceMillis(indexes.graceMillis());
    if (!entries.isReady(index.id())) {
      return false;
    }
    for (int i = 0; i < ranges.size(); i++) {
      RowRange range = RowRange.of(ranges.get(i));
      if (i > 0 && isSpent()) {
        resume(range.start, true);
        break;
      }
      if (!range.isEmpty() && !entries.read(range, this::reportEntries)) {
        break;
      }
    }
    return entries.isReady(index.id());
  }

  private boolean reportEntries(Result row) {
    for (Cell cell : row.rawCells()) {
      byte[] key = Entries.keyOf(EntryTable.entryOf(cell));
      if (key != null) {
        task.addRowKey(key);
      }
    }
    return goesOnAfter(row.getRow());
  }

  private void readRows(Index index, RowBuffer buffer) throws IOException {
    RowRange range = ownPart();
    if (range.isEmpty()) {
      return;
    }
    try (StoredRows rows = StoredRows.in(region, index, range)) {
      for (IndexedRow row = rows.next(); row != null; row = rows.next()) {
        buffer.add(row);
        rowsRead++;
        if (!goesOnAfter(row.key())) {
          break;
        }
      }
    }
    buffer.flush();
  }

  private void reportMissing(EntryTable entries, List<byte[]> due) throws IOException {
    // The entry that every lookup reads stands in for any other.
    List<byte[]> standIns = new ArrayList<>();
    boolean[] found = entries.has(due);
    for (int i = 0; i < found.length; i++) {
      if (!found[i]) {
        standIns.add(Entries.undecoded(Entries.keyOf(due.get(i))));
      }
    }
    found = entries.has(standIns);
    for (int i = 0; i < found.length; i++) {
      if (!found[i]) {
        task.addRowKey(Entries.keyOf(standIns.get(i)));
      }
    }
  }

  private void sweep() throws IOException {
    Sweeper sweeper = new Sweeper(region, link);
    Rights.requireAdministrator(link, sweeper.dataTable());
    // Labels could hide the rows' keys even from an administrator.
    boolean showsRows = !Rights.labelsMayHideCells(region);
    RowRange left = ownPart();
    while (!left.isEmpty()) {
      byte[] last =
          sweeper.step(
              left, task.step() == Step.RETIRE_SPARE, showsRows ? task::addRowKey : key -> {});
      if (last == null || !goesOnAfter(last)) {
        break;
      }
      left = left.above(last);
    }
  }

  /** Returns the region's part of the first range, and has the next page start after that. */
  private RowRange ownPart() {
    RowRange wanted = RowRange.of(ranges.get(0));
    RowRange own = RowRange.of(region.getRegionInfo());
    if (ranges.size() > 1 || wanted.startsBefore(own)) {
      throw new IllegalArgumentException("this step takes one range, which starts in the region");
    }
    if (wanted.stopsAfter(own)) {
      resume(own.stop, true);
    }
    return wanted.intersect(own);
  }

  private boolean goesOnAfter(byte[] row) {
    if (!isSpent()) {
      return true;
    }
    resume(row, false);
    return false;
  }

  private boolean isSpent() {
    return task.isFull() || System.nanoTime() - deadline >= 0;
  }

  private void resume(byte[] row, boolean inclusive) {
    resumeRow = row;
    resumeInclusive = inclusive;
  }
}
