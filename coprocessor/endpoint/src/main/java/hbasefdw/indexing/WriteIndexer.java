package hbasefdw.indexing;

import hbasefdw.index.Index;
import hbasefdw.index.IndexedRow;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.HConstants.OperationStatusCode;
import org.apache.hadoop.hbase.RegionTooBusyException;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.ipc.RpcServer;
import org.apache.hadoop.hbase.regionserver.MiniBatchOperationInProgress;
import org.apache.hadoop.hbase.util.Pair;
import org.apache.hbase.thirdparty.com.google.common.collect.MapMaker;

/** Writes a batch's entries, before HBase writes its cells. */
final class WriteIndexer {
  /** Clients may ask for the handlers that serve entries. Those must never all be waiting. */
  private static final Semaphore PRIORITY_WRITERS = new Semaphore(1);

  private final RegionIndexes indexes;
  private final boolean locksRows;

  /** By identity. Such a mutation itself holds only what it adds. */
  private final Map<Mutation, List<Cell>> computedCells = new MapMaker().weakKeys().makeMap();

  WriteIndexer(RegionIndexes indexes) {
    this.indexes = indexes;
    locksRows = indexes.all.stream().anyMatch(Index::needsStoredCells);
  }

  /** Takes the old and the new cells of an Increment or an Append, for one family. */
  void noteComputed(Mutation mutation, List<Pair<Cell, Cell>> changes) {
    List<Cell> cells = computedCells.computeIfAbsent(mutation, key -> new ArrayList<>());
    changes.forEach(change -> cells.add(change.getSecond()));
  }

  void begin(MiniBatchOperationInProgress<Mutation> batch) throws IOException {
    Map<ByteBuffer, List<Cell>> rows = newCellsByRow(batch);
    if (rows.isEmpty()) {
      return;
    }
    boolean hasPriority =
        RpcServer.getCurrentCall()
            .map(call -> call.getPriority() > HConstants.QOS_THRESHOLD)
            .orElse(false);
    if (hasPriority && !PRIORITY_WRITERS.tryAcquire()) {
      throw new RegionTooBusyException("One priority write to an indexed table runs at a time");
    }
    try {
      // First, so that a build which begins now either is seen below or waits for this batch.
      indexes.writes.enter(batch, rows.keySet(), locksRows);
      for (Index index : indexes.all) {
        if (indexes.keeps(index)) {
          keep(index, rows);
        }
      }
    } finally {
      if (hasPriority) {
        PRIORITY_WRITERS.release();
      }
    }
  }

  void end(MiniBatchOperationInProgress<Mutation> batch) {
    indexes.writes.leave(batch);
  }

  private Map<ByteBuffer, List<Cell>> newCellsByRow(MiniBatchOperationInProgress<Mutation> batch) {
    Map<ByteBuffer, List<Cell>> rows = new HashMap<>();
    for (int i = 0; i < batch.size(); i++) {
      if (batch.getOperationStatus(i).getOperationStatusCode() != OperationStatusCode.NOT_RUN) {
        continue;
      }
      addNewCells(batch.getOperation(i), rows);
      Mutation[] added = batch.getOperationsFromCoprocessors(i);
      for (Mutation mutation : added == null ? new Mutation[0] : added) {
        addNewCells(mutation, rows);
      }
    }
    return rows;
  }

  private void addNewCells(Mutation mutation, Map<ByteBuffer, List<Cell>> rows) {
    List<Cell> computed = mutation instanceof Put ? null : computedCells.remove(mutation);
    if (computed == null && !(mutation instanceof Put)) {
      return; // Whatever a Delete uncovers has its entry.
    }
    List<Cell> cells =
        rows.computeIfAbsent(ByteBuffer.wrap(mutation.getRow()), key -> new ArrayList<>());
    if (computed == null) {
      mutation.getFamilyCellMap().values().forEach(cells::addAll);
    } else {
      cells.addAll(computed);
    }
  }

  /** Only a table of entries that is out of reach for the moment can refuse a write. */
  private void keep(Index index, Map<ByteBuffer, List<Cell>> rows) throws IOException {
    try {
      RowBuffer buffer = new RowBuffer(index, false, indexes.entriesOf(index)::write);
      for (List<Cell> cells : rows.values()) {
        if (!cells.isEmpty()) {
          buffer.add(rowAfter(index, cells));
        }
      }
      buffer.flush();
    } catch (EntryTable.GoneException | RuntimeException e) {
      indexes.stopKeeping(Collections.singletonList(index), e.toString());
    }
  }

  private IndexedRow rowAfter(Index index, List<Cell> cells) throws IOException {
    IndexedRow row = index.newRow(CellUtil.cloneRow(cells.get(0)));
    for (Cell cell : cells) {
      StoredRows.addVersion(index, cell, row);
    }
    IndexedRow stored =
        row.hasVersions() && index.needsStoredCells()
            ? StoredRows.cellsOf(indexes.region, index, row.key())
            : null;
    if (stored == null) {
      return row;
    }
    for (Cell cell : cells) {
      StoredRows.addVersion(index, cell, stored);
    }
    return stored;
  }
}
