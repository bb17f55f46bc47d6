package hbasefdw.indexing;

import hbasefdw.observer.GatewayObserver;
import hbasefdw.observer.Hooks;
import hbasefdw.observer.PageHandler;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.coprocessor.ObserverContext;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessorEnvironment;
import org.apache.hadoop.hbase.regionserver.MiniBatchOperationInProgress;
import org.apache.hadoop.hbase.util.Pair;

/** The hooks of a table that has indexes. They change nothing that a scan sees. */
final class DataObserver extends GatewayObserver {
  private static final String BULK_LOAD = "files were bulk-loaded";

  private final RegionIndexes indexes;
  private final WriteIndexer indexer;

  DataObserver(PageHandler pages, RegionIndexes indexes) {
    super(pages);
    this.indexes = indexes;
    indexer = new WriteIndexer(indexes);
  }

  @Override
  public void preOpen(ObserverContext<RegionCoprocessorEnvironment> context) {
    Hooks.quietly(indexes::beforeOpening);
  }

  @Override
  public void postOpen(ObserverContext<RegionCoprocessorEnvironment> context) {
    Hooks.quietly(indexes::afterOpening);
  }

  @Override
  public void postClose(ObserverContext<RegionCoprocessorEnvironment> context, boolean isAborted) {
    Hooks.quietly(() -> indexes.afterClosing(isAborted));
  }

  @Override
  public List<Pair<Cell, Cell>> postIncrementBeforeWAL(
      ObserverContext<RegionCoprocessorEnvironment> context,
      Mutation mutation,
      List<Pair<Cell, Cell>> changes)
      throws IOException {
    Hooks.guarded(() -> indexer.noteComputed(mutation, changes));
    return changes;
  }

  @Override
  public List<Pair<Cell, Cell>> postAppendBeforeWAL(
      ObserverContext<RegionCoprocessorEnvironment> context,
      Mutation mutation,
      List<Pair<Cell, Cell>> changes)
      throws IOException {
    return postIncrementBeforeWAL(context, mutation, changes);
  }

  @Override
  public void preBatchMutate(
      ObserverContext<RegionCoprocessorEnvironment> context,
      MiniBatchOperationInProgress<Mutation> batch)
      throws IOException {
    Hooks.guarded(() -> indexer.begin(batch));
  }

  /** The next hook alone would not do: another observer's postPut can keep it from running. */
  @Override
  public void postBatchMutate(
      ObserverContext<RegionCoprocessorEnvironment> context,
      MiniBatchOperationInProgress<Mutation> batch) {
    Hooks.quietly(() -> indexer.end(batch));
  }

  @Override
  public void postBatchMutateIndispensably(
      ObserverContext<RegionCoprocessorEnvironment> context,
      MiniBatchOperationInProgress<Mutation> batch,
      boolean succeeded) {
    postBatchMutate(context, batch);
  }

  @Override
  public void preBulkLoadHFile(
      ObserverContext<RegionCoprocessorEnvironment> context, List<Pair<byte[], String>> files)
      throws IOException {
    Hooks.guarded(() -> indexes.stopKeeping(indexes.all, BULK_LOAD));
  }

  /** A build may have begun meanwhile. */
  @Override
  public void postBulkLoadHFile(
      ObserverContext<RegionCoprocessorEnvironment> context,
      List<Pair<byte[], String>> files,
      Map<byte[], List<Path>> loaded)
      throws IOException {
    preBulkLoadHFile(context, files);
  }

  @Override
  public void preGetOp(
      ObserverContext<RegionCoprocessorEnvironment> context, Get get, List<Cell> result)
      throws IOException {
    Hooks.guarded(
        () -> {
          if (DueEntries.isQuestion(get)) {
            DueEntries.answer(indexes, get, result);
            context.bypass();
          }
        });
  }
}
