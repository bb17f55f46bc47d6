package hbasefdw.page;

import hbasefdw.cache.CachedColumn;
import hbasefdw.cache.Chunk;
import hbasefdw.cache.Origin;
import hbasefdw.cache.PackedStrings;
import hbasefdw.codec.Columns;
import hbasefdw.plan.Mapping;
import hbasefdw.vector.Batch;
import hbasefdw.vector.Selection;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Decodes raw rows into chunks, one after the other, with the columns that a plan uses. */
public final class ChunkEncoder {
  private static final int MAX_ROWS = 1 << 14;
  private static final int FULL_BYTES = 4 << 20;

  private final Mapping mapping;
  private final int[] used;
  private final List<String> names;
  private final UnaryOperator<RawBatch> preparation;
  private final Batch batch;
  private final Columns columns;
  private final Selection selection;
  private final CachedColumn.Builder[] builders;
  private PackedStrings.Builder keys;
  private BitSet irregular;

  ChunkEncoder(
      Mapping mapping,
      int[] used,
      List<String> names,
      int capacity,
      UnaryOperator<RawBatch> preparation) {
    this.preparation = preparation;
    this.mapping = mapping;
    this.used = used;
    this.names = names;
    batch = new Batch(capacity, mapping.getCellsCount());
    columns = new Columns(batch, mapping);
    selection = batch.newSelection();
    builders = new CachedColumn.Builder[used.length];
    begin();
  }

  /** Returns how many rows the next batch should have, which is 0 once the chunk is full. */
  public int rowsWanted() {
    long size = keys.size() + Arrays.stream(builders).mapToLong(CachedColumn.Builder::size).sum();
    return size >= FULL_BYTES ? 0 : Math.min(MAX_ROWS - keys.count(), batch.capacity);
  }

  /** Says that only the key is right in a row of the batch that is added next. */
  public void markIrregular(int row) {
    irregular.set(keys.count() + row);
  }

  /** Takes no more rows than were wanted. */
  public void add(RawBatch rows) {
    int count = preparation.apply(rows).lendTo(batch, 0);
    for (int row = 0; row < count; row++) {
      keys.add(batch.keys.data, batch.keys.offsets[row], batch.keys.lengths[row]);
    }
    for (int i = 0; i < used.length; i++) {
      batch.reset();
      selection.selectFirst(count);
      builders[i].add(batch, columns.decode(used[i], selection), count);
    }
  }

  /** Returns the chunk of the rows added since the last one. */
  public Chunk finish(byte[] start, byte[] stop, Origin origin) {
    Map<String, CachedColumn> built = new HashMap<>();
    for (int i = 0; i < used.length; i++) {
      built.put(names.get(i), builders[i].build());
    }
    Chunk chunk = new Chunk(start, stop, origin, keys.build(), irregular, built);
    begin();
    return chunk;
  }

  private void begin() {
    keys = new PackedStrings.Builder();
    irregular = new BitSet(0);
    Arrays.setAll(
        builders, i -> new CachedColumn.Builder(mapping.getColumns(used[i]).getType().getKind()));
  }
}
