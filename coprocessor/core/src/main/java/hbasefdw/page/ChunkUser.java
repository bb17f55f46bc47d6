package hbasefdw.page;

import hbasefdw.cache.Chunk;
import java.util.List;

/** What a page wants of the column cache. */
public interface ChunkUser {
  /** Returns the names of the columns that a chunk must have. */
  List<String> columnNames();

  /** Returns the cells that the slice's patches are to have. */
  List<CellAddress> patchCells();

  /** Returns the most rows of a chunk, and the most patches, that a slice may have. */
  int capacity();

  Slice slice();

  ChunkEncoder newEncoder();

  /** Prepares for the slices of a chunk. */
  void open(Chunk chunk);
}
