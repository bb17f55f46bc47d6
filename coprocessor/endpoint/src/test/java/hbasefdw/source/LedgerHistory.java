package hbasefdw.source;

import static hbasefdw.source.Ledger.AMOUNT;
import static hbasefdw.source.Ledger.FEE;
import static hbasefdw.source.Ledger.LABEL;
import static hbasefdw.source.Ledger.MAIN;
import static hbasefdw.source.Ledger.SIDE;

import hbasefdw.testing.LocalRegion;
import hbasefdw.testing.Query;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.io.encoding.DataBlockEncoding;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.util.Bytes;

/** A ledger that is large enough for the cache, with random things that happen to it. */
final class LedgerHistory {
  private static final long HOUR = TimeUnit.HOURS.toMillis(1);

  /** Cells are written near whole hours, so none expires between two readings. */
  private static final long TTL = 3 * HOUR + HOUR / 2;

  private static final int AMOUNTS = 1000;

  private final Random random;
  private final int ids;
  private final int labels;
  private final long start = System.currentTimeMillis();
  private long hoursPassed;
  private int step;

  LedgerHistory(long seed) {
    random = new Random(seed);
    // Half of the ids are loaded. The last size makes two chunks.
    ids = oneOf(300, 300, 300, 2500, 2500, 7000, 7000, 36_000);
    labels = oneOf(3, 300, ids);
  }

  /** How far the server's clock is to be set forward. */
  long millisPassed() {
    return hoursPassed * HOUR;
  }

  TableDescriptorBuilder table() {
    return LocalRegion.table(family(MAIN), family(SIDE));
  }

  void load(LocalRegion local) throws IOException {
    for (byte[] family : new byte[][] {MAIN, SIDE}) {
      List<Cell> cells = new ArrayList<>();
      for (int id = 0; id < ids; id += 2) {
        for (byte[] column : family == MAIN ? new byte[][] {AMOUNT, LABEL} : new byte[][] {FEE}) {
          if (random.nextInt(10) > 0) {
            long timestamp = start - HOUR * oneOf(0, 0, 0, 2);
            cells.add(
                new KeyValue(Bytes.toBytes(id), family, column, timestamp, value(column, id)));
          }
        }
      }
      local.bulkLoad(family, Collections.singletonList(cells));
    }
  }

  void advance(LocalRegion local) throws IOException {
    step++;
    HRegion region = local.region();
    // Writes cluster, so that one row is hit in several steps.
    int spread = oneOf(40, ids);
    for (int writes = oneOf(0, 3, 30, 400); writes > 0; writes--) {
      int id = (ids - spread) / 2 + random.nextInt(spread);
      if (!region.getRegionInfo().containsRow(Bytes.toBytes(id))) {
        continue;
      }
      if (random.nextInt(3) == 0) {
        region.delete(delete(id));
      } else {
        region.put(put(id));
      }
    }
    switch (random.nextInt(12)) {
      case 0:
        region.compact(random.nextBoolean());
        break;
      case 1:
        bulkLoad(local);
        break;
      case 2:
        split(local);
        break;
      case 3:
      case 4:
        hoursPassed++;
        break;
      case 5:
      case 6:
      case 7:
        region.flush(true);
        break;
      default:
        break;
    }
  }

  Ledger question() {
    Ledger ledger = new Ledger();
    ledger.readsFees = random.nextBoolean();
    ledger.sendsRows = random.nextInt(4) == 0;
    ledger.limit = ledger.sendsRows ? oneOf(0, 5, 40) : oneOf(null, 0, 5, AMOUNTS / 2);
    if (random.nextInt(3) == 0) {
      int[] cuts = random.ints(0, ids).distinct().limit(oneOf(2, 6)).sorted().toArray();
      for (int i = 0; i < cuts.length; i += 2) {
        ledger.query.range(
            Query.bound(Bytes.toBytes(cuts[i]), random.nextBoolean()),
            Query.bound(Bytes.toBytes(cuts[i + 1]), random.nextBoolean()));
      }
    }
    if (random.nextInt(3) == 0) {
      ledger.query.budget().setRows(oneOf(3, 40)).setBytes(oneOf(20_000, 1 << 20));
    } else if (random.nextInt(10) == 0 && ids < 1000) {
      ledger.query.budget().setMilliseconds(0);
    }
    return ledger;
  }

  private ColumnFamilyDescriptor family(byte[] name) {
    ColumnFamilyDescriptorBuilder family =
        ColumnFamilyDescriptorBuilder.newBuilder(name)
            .setBlocksize(4096)
            .setDataBlockEncoding(oneOf(DataBlockEncoding.NONE, DataBlockEncoding.FAST_DIFF))
            .setMaxVersions(oneOf(1, 3));
    return random.nextBoolean()
        ? family.build()
        : family.setTimeToLive((int) TimeUnit.MILLISECONDS.toSeconds(TTL)).build();
  }

  private Put put(int id) {
    Put put = new Put(Bytes.toBytes(id), timestamp());
    for (int cells = 1 + random.nextInt(3); cells > 0; cells--) {
      byte[] column = oneOf(AMOUNT, LABEL, FEE, Bytes.toBytes("unmapped"));
      if (!put.has(familyOf(column), column)) {
        put.addColumn(familyOf(column), column, value(column, id));
      }
    }
    return random.nextInt(100) == 0 ? put.setTTL(HOUR + HOUR / 2) : put;
  }

  private Delete delete(int id) {
    long timestamp = timestamp();
    Delete delete = new Delete(Bytes.toBytes(id), timestamp);
    byte[] column = oneOf(AMOUNT, LABEL, FEE);
    switch (random.nextInt(6)) {
      case 0:
        return delete.addFamily(familyOf(column), timestamp);
      case 1:
        return delete.addFamilyVersion(familyOf(column), timestamp);
      case 2:
        return delete.addColumns(familyOf(column), column, timestamp);
      case 3:
        return delete.addColumn(familyOf(column), column, timestamp);
      default:
        return delete;
    }
  }

  private void bulkLoad(LocalRegion local) throws IOException {
    List<Cell> cells = new ArrayList<>();
    for (int id : random.ints(0, ids).distinct().limit(oneOf(5, 200)).toArray()) {
      if (local.region().getRegionInfo().containsRow(Bytes.toBytes(id))) {
        cells.add(new KeyValue(Bytes.toBytes(id), MAIN, AMOUNT, timestamp(), value(AMOUNT, id)));
      }
    }
    if (!cells.isEmpty()) {
      local.bulkLoad(MAIN, Collections.singletonList(cells));
    }
  }

  private void split(LocalRegion local) throws IOException {
    boolean keepTop = random.nextBoolean();
    byte[] row = Bytes.toBytes(keepTop ? step * ids / 64 : ids - step * ids / 64);
    if (!local.region().hasReferences()) {
      local.split(row, keepTop);
    }
  }

  /** Mostly the newest yet, as with the server's clock. Otherwise a tie, or older. */
  private long timestamp() {
    long now = start + millisPassed() + step;
    return random.nextInt(5) > 0 ? now : oneOf(now - 1, now - HOUR, start, start - 2 * HOUR);
  }

  private byte[] value(byte[] column, int id) {
    if (column == LABEL) {
      return Bytes.toBytes("label " + random.nextInt(labels));
    }
    if (column == AMOUNT && random.nextInt(3000) == 0) {
      return Bytes.toBytes("no number");
    }
    // Small amounts come early, so that a later chunk's minimum can rule it out.
    return Bytes.toBytes(random.nextInt(AMOUNTS) + (id > 0.9 * ids ? AMOUNTS / 10 : 0));
  }

  private static byte[] familyOf(byte[] column) {
    return column == FEE ? SIDE : MAIN;
  }

  @SafeVarargs
  private final <T> T oneOf(T... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
