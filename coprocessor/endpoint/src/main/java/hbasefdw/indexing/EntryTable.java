package hbasefdw.indexing;

import hbasefdw.index.Entries;
import hbasefdw.source.RowRange;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.RegionTooBusyException;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.CheckAndMutate;
import org.apache.hadoop.hbase.client.CheckAndMutateResult;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.RetriesExhaustedWithDetailsException;
import org.apache.hadoop.hbase.client.Row;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.quotas.SpaceLimitingException;
import org.apache.hadoop.hbase.regionserver.NoSuchColumnFamilyException;
import org.apache.hadoop.hbase.util.Bytes;

/** The HBase table that holds one index's entries, as a region server reaches it. */
final class EntryTable {
  /** The table is dropped, disabled, or made to refuse writes. */
  static final class GoneException extends IOException {
    private static final long serialVersionUID = 1;

    GoneException(TableName name) {
      super(name + " is dropped or disabled, or refuses writes");
    }
  }

  private interface Call<T> {
    T on(Table table) throws IOException, InterruptedException;
  }

  static final byte[] FAMILY = {'e'};

  private static final byte[] HEADER_ROW = {0};
  private static final byte[] STATE = Bytes.toBytes("state");
  private static final byte[] RETIRED = {'r'};
  private static final int BYTES_PER_CALL = 1 << 18;

  private final ServerLink link;
  private final TableName name;

  EntryTable(ServerLink link, TableName name) {
    this.link = link;
    this.name = name;
  }

  TableName name() {
    return name;
  }

  static byte[] entryOf(Cell cell) {
    return Entries.join(CellUtil.cloneRow(cell), CellUtil.cloneQualifier(cell));
  }

  static boolean isRetired(Cell cell) {
    return CellUtil.matchingValue(cell, RETIRED);
  }

  void write(List<byte[]> entries) throws IOException {
    List<Put> puts = new ArrayList<>();
    for (byte[] entry : entries) {
      puts.add(put(entry, HConstants.LATEST_TIMESTAMP, HConstants.EMPTY_BYTE_ARRAY));
    }
    send(puts);
  }

  /** Makes entries expire. One that has been written again since it was read is not affected. */
  void retire(List<Cell> cells, long expiry) throws IOException {
    List<Put> successors = new ArrayList<>();
    List<Delete> deletes = new ArrayList<>();
    for (Cell cell : cells) {
      long time = cell.getTimestamp();
      successors.add(put(entryOf(cell), time + 1, RETIRED).setTTL(expiry - time));
      deletes.add(
          new Delete(CellUtil.cloneRow(cell))
              .addColumns(FAMILY, CellUtil.cloneQualifier(cell), time));
    }
    send(successors);
    send(deletes);
  }

  boolean[] has(List<byte[]> entries) throws IOException {
    List<Get> gets = new ArrayList<>();
    for (byte[] entry : entries) {
      gets.add(get(Entries.rowOf(entry), Entries.qualifierOf(entry)));
    }
    return call(table -> table.exists(gets));
  }

  /** Shows each row of entries in the range, until told to stop. Returns whether it got through. */
  boolean read(RowRange range, Predicate<Result> goesOnAfter) throws IOException {
    Scan scan = range.toScan(false).setMaxResultSize(BYTES_PER_CALL);
    scan.setPriority(ServerLink.PRIORITY);
    return call(
        table -> {
          try (ResultScanner rows = table.getScanner(scan)) {
            for (Result row = rows.next(); row != null; row = rows.next()) {
              if (!goesOnAfter.test(row)) {
                return false;
              }
            }
            return true;
          }
        });
  }

  void markBuilding(long buildId) throws IOException {
    send(Arrays.asList(header(building(buildId))));
  }

  /** Returns false if another build has begun since. */
  boolean markReady(long indexId, long buildId) throws IOException {
    CheckAndMutate change =
        CheckAndMutate.newBuilder(HEADER_ROW)
            .ifEquals(FAMILY, STATE, building(buildId))
            .build(header(ready(indexId)));
    // An earlier attempt may have lost its reply.
    return ((CheckAndMutateResult) send(Arrays.asList(change))[0]).isSuccess() || isReady(indexId);
  }

  boolean isReady(long indexId) throws IOException {
    return Arrays.equals(call(table -> table.get(get(HEADER_ROW, STATE))).value(), ready(indexId));
  }

  private static byte[] building(long buildId) {
    return Bytes.toBytes("building " + Long.toHexString(buildId));
  }

  private static byte[] ready(long indexId) {
    return Bytes.toBytes("ready " + Long.toHexString(indexId));
  }

  private static Put header(byte[] state) {
    return new Put(HEADER_ROW).addColumn(FAMILY, STATE, state).setPriority(ServerLink.PRIORITY);
  }

  private static Put put(byte[] entry, long time, byte[] value) {
    return new Put(Entries.rowOf(entry), true)
        .addColumn(FAMILY, Entries.qualifierOf(entry), time, value)
        .setPriority(ServerLink.PRIORITY);
  }

  private static Get get(byte[] row, byte[] qualifier) {
    return new Get(row).addColumn(FAMILY, qualifier).setPriority(ServerLink.PRIORITY);
  }

  /** Always as a batch: a single local write would run with the rights of the handler's caller. */
  private Object[] send(List<? extends Row> actions) throws IOException {
    Object[] results = new Object[actions.size()];
    return actions.isEmpty()
        ? results
        : call(
            table -> {
              table.batch(actions, results);
              return results;
            });
  }

  private <T> T call(Call<T> call) throws IOException {
    if (!Outages.mayTry(name)) {
      throw new RegionTooBusyException("The index table " + name + " is out of reach");
    }
    try (Table table = link.table(name)) {
      T result = call.on(table);
      Outages.noteEnd(name);
      return result;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted while waiting for " + name);
    } catch (IOException e) {
      Outages.noteFailure(name);
      if (isLasting(e) || link.isDroppedOrDisabled(name)) {
        Outages.noteEnd(name);
        throw new GoneException(name);
      }
      // Every client retries this. The cause is left out, since its text quotes entries.
      throw new RegionTooBusyException(
          "The index table " + name + " did not answer: " + e.getClass().getSimpleName());
    }
  }

  /** Not every DoNotRetryIOException is: a timeout may be one. */
  private static boolean isLasting(Throwable failure) {
    if (failure instanceof RetriesExhaustedWithDetailsException) {
      return ((RetriesExhaustedWithDetailsException) failure)
          .getCauses().stream().anyMatch(EntryTable::isLasting);
    }
    return failure instanceof NoSuchColumnFamilyException
        || failure instanceof SpaceLimitingException
        || (failure instanceof DoNotRetryIOException
            && String.valueOf(failure.getMessage()).contains("region is read only"));
  }
}
