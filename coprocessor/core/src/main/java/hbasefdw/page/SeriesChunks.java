package hbasefdw.page;

import hbasefdw.cache.CachedColumn;
import hbasefdw.cache.Chunk;
import hbasefdw.opentsdb.Points;
import hbasefdw.plan.Codec;
import hbasefdw.plan.Column;
import hbasefdw.plan.Encoding;
import hbasefdw.plan.Mapping;
import hbasefdw.plan.Series;
import hbasefdw.plan.Type;
import hbasefdw.vector.Batch;
import hbasefdw.vector.BytesValues;
import hbasefdw.vector.RawColumn;
import hbasefdw.vector.Values;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.List;

/**
 * Keeps OpenTSDB's rows in the column cache, each compacted to one cell. That is a third of the
 * size of decoded points, and nearly as quick to read.
 */
public final class SeriesChunks implements ChunkUser {
  private final Mapping stored;
  private final List<String> names;
  private final Points points;
  private final Slice slice = new Slice(0);
  private final RawBatch compacted = new RawBatch(1);
  private final Batch oneRow = new Batch(1, 0);
  private final BytesValues cells = (BytesValues) Values.of(Type.Kind.BYTEA, 1);
  private CachedColumn column;

  SeriesChunks(Series series) {
    Codec bytes =
        Codec.newBuilder().setEncoding(Encoding.ENCODING_BINARY).setForm(Codec.Form.BYTES).build();
    Type type = Type.newBuilder().setKind(Type.Kind.BYTEA).build();
    stored =
        Mapping.newBuilder()
            .addCells(hbasefdw.plan.CellAddress.getDefaultInstance())
            .addColumns(Column.newBuilder().setType(type).setCodec(bytes).setCell(0))
            .build();
    // No digest has a blank, so no plan can give another column this name.
    names = Collections.singletonList("series " + series.getDuplicatesValue());
    points = new Points(series.getDuplicates());
  }

  @Override
  public List<String> columnNames() {
    return names;
  }

  @Override
  public List<CellAddress> patchCells() {
    return Collections.emptyList();
  }

  @Override
  public int capacity() {
    return RawBatch.CAPACITY;
  }

  @Override
  public Slice slice() {
    return slice;
  }

  @Override
  public ChunkEncoder newEncoder() {
    return new ChunkEncoder(stored, new int[] {0}, names, capacity(), this::compact);
  }

  @Override
  public void open(Chunk chunk) {
    column = chunk.column(names.get(0));
  }

  /** Adds the slice's rows to an empty batch, or returns false if any must be read again. */
  public boolean copySlice(RawBatch batch) {
    if (slice.skipsAny || slice.chunk.nextIrregular(slice.from) < slice.to) {
      return false;
    }
    oneRow.reset();
    for (int row = slice.from; row < slice.to; row++) {
      byte[] key = slice.chunk.keys.get(row);
      batch.beginRow(key, 0, key.length);
      column.readOne(row, cells, 0, oneRow);
      if (!cells.nulls[0]) {
        batch.setCell(0, cells.arrays[0], cells.offsets[0], cells.lengths[0]);
      }
    }
    return !oneRow.isHandedBack(0);
  }

  private RawBatch compact(RawBatch rows) {
    RawColumn raw = new RawColumn();
    rows.lendCell(0, raw, 0, rows.size());
    compacted.clear();
    for (int row = 0; row < rows.size(); row++) {
      byte[] key = rows.key(row);
      compacted.beginRow(key, 0, key.length);
      if (raw.lengths[row] == RawColumn.MISSING) {
        continue;
      }
      boolean isRegular = points.read(raw.data, raw.offsets[row], raw.lengths[row]);
      ByteBuffer cell = isRegular ? points.compacted() : null;
      if (cell == null) {
        compacted.setCell(0, raw.data, raw.offsets[row], raw.lengths[row]);
      } else {
        compacted.setCell(0, cell.array(), cell.arrayOffset(), cell.position());
      }
    }
    return compacted;
  }
}
