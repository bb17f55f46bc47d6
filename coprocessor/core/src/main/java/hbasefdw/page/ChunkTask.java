package hbasefdw.page;

import hbasefdw.cache.CachedColumn;
import hbasefdw.cache.Chunk;
import hbasefdw.codec.ColumnSupply;
import hbasefdw.operator.Pipeline;
import hbasefdw.plan.Column;
import hbasefdw.plan.Plan;
import hbasefdw.plan.Type.Kind;
import hbasefdw.vector.Batch;
import hbasefdw.vector.RawColumn;
import hbasefdw.vector.Selection;
import hbasefdw.vector.Values;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;

/**
 * Runs a page's plan on cached chunks.
 *
 * <p>A chunk has values but no cells. So a row that is to be sent or handed back is read again, and
 * goes through the {@link PageTask} like any other. That comes first, since it may fill the page.
 * The slice's other rows up to that point then follow, which adds at most two batches of groups.
 */
public final class ChunkTask implements ChunkUser {
  private final Plan plan;
  private final List<CellAddress> cells;
  private final Pipeline pipeline;
  private final Batch batch;
  private final int[] used;
  private final List<String> names;
  private final ChunkFilter filter;
  private final Slice slice;
  private final ColumnSupply cachedRows = new CachedRows();
  private final ColumnSupply patchedRows = new PatchedRows();

  /** Of the current chunk, by their indexes in the mapping. */
  private final CachedColumn[] columns;

  private boolean isExcluded;

  private ChunkTask(Plan plan, List<CellAddress> cells, Pipeline pipeline) {
    this.cells = cells;
    this.plan = plan;
    this.pipeline = pipeline;
    batch = pipeline.batch();
    used = pipeline.usedColumns();
    names =
        Arrays.stream(used)
            .mapToObj(index -> ColumnNames.of(plan.getMapping(), index))
            .collect(Collectors.toList());
    filter = new ChunkFilter(plan.getConditionsList());
    slice = new Slice(plan.getMapping().getCellsCount());
    columns = new CachedColumn[plan.getMapping().getColumnsCount()];
  }

  /** Returns null if chunks would not give the plan's answer, or could not speed it up. */
  static ChunkTask of(Plan plan, CellScope scope, Pipeline pipeline) {
    if (scope.isCellsLayout()) {
      return null;
    }
    for (CellAddress cell : scope.cells()) {
      // A patch has only some of the cells that these are made of.
      if (cell.part() == CellAddress.Part.MAP || cell.part() == CellAddress.Part.NEWEST_TIMESTAMP) {
        return null;
      }
    }
    for (int index : pipeline.usedColumns()) {
      Column column = plan.getMapping().getColumns(index);
      if (column.getType().getKind() == Kind.OPAQUE || column.getCodec().getOpaque()) {
        return null;
      }
    }
    return new ChunkTask(plan, scope.cells(), pipeline);
  }

  @Override
  public List<String> columnNames() {
    return names;
  }

  @Override
  public List<CellAddress> patchCells() {
    return cells;
  }

  @Override
  public int capacity() {
    return batch.capacity;
  }

  @Override
  public Slice slice() {
    return slice;
  }

  @Override
  public ChunkEncoder newEncoder() {
    return new ChunkEncoder(plan.getMapping(), used, names, batch.capacity, rows -> rows);
  }

  @Override
  public void open(Chunk chunk) {
    for (int i = 0; i < used.length; i++) {
      columns[used[i]] = chunk.column(names.get(i));
    }
    isExcluded = filter.excludes(columns);
  }

  /**
   * Consumes the slice and returns true, unless some rows must be read again. It then changes
   * nothing in the page, and {@link #finish} may follow those rows.
   */
  public boolean offer() {
    Chunk chunk = slice.chunk;
    for (int row = chunk.nextIrregular(slice.from); row < slice.to; ) {
      slice.rereadCached(row);
      row = chunk.nextIrregular(row + 1);
    }
    screenPatches(slice::rereadPatch);
    boolean hasCachedRows = screenCached(row -> slice.rereadCached(slice.from + row));
    if (slice.hasRereads()) {
      return false;
    }
    fold(hasCachedRows);
    return true;
  }

  /** Consumes the rows of the offered slice that were not to be read again. */
  public void finish() {
    fold(plan.hasAggregate() && screenCached(ChunkTask::cannotHappen));
  }

  private void fold(boolean hasScreenedRows) {
    if (plan.hasAggregate()) {
      if (hasScreenedRows) {
        pipeline.foldScreened();
      }
      if (screenPatches(ChunkTask::cannotHappen)) {
        pipeline.foldScreened();
      }
    }
    pipeline.cover(slice.cachedRows() + slice.patchedRows());
  }

  /** Returns whether there were rows to screen. */
  private boolean screenCached(IntConsumer needsCells) {
    return screen(
        cachedRows, isExcluded ? 0 : slice.to - slice.from, slice.skipsCached, needsCells);
  }

  private boolean screenPatches(IntConsumer needsCells) {
    return screen(patchedRows, slice.patches.lendTo(batch, 0), slice.skipsPatch, needsCells);
  }

  private boolean screen(ColumnSupply supply, int count, boolean[] skips, IntConsumer needsCells) {
    if (count == 0) {
      return false;
    }
    pipeline.screen(supply, count, slice.skipsAny ? skips : null);
    for (int row = batch.nextHandedBack(0, count); row < count; ) {
      needsCells.accept(row);
      row = batch.nextHandedBack(row + 1, count);
    }
    return true;
  }

  private static void cannotHappen(int row) {
    throw new IllegalStateException("a row was handed back only at its second screening");
  }

  private final class CachedRows implements ColumnSupply {
    @Override
    public boolean hasRawRows() {
      return false;
    }

    @Override
    public void complete(int column, RawColumn raw, Values target, Selection selection) {
      columns[column].read(slice.from, selection, target, batch);
    }
  }

  private final class PatchedRows implements ColumnSupply {
    @Override
    public boolean hasRawRows() {
      return true;
    }

    @Override
    public void complete(int column, RawColumn raw, Values target, Selection selection) {
      for (int i = 0; i < selection.size; i++) {
        int row = selection.rows[i];
        if (raw.lengths[row] == RawColumn.MISSING && slice.bases[row] != Slice.NO_BASE) {
          columns[column].readOne(slice.bases[row], target, row, batch);
        }
      }
    }
  }
}
