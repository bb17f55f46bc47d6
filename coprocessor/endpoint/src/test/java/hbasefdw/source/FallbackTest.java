package hbasefdw.source;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import hbasefdw.plan.Page;
import hbasefdw.plan.Page.ScannerReason;
import hbasefdw.source.hfile.PrivateApi;
import hbasefdw.testing.Grid;
import hbasefdw.testing.LocalRegion;
import hbasefdw.testing.Query;
import java.io.IOException;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Durability;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.constraint.ConstraintProcessor;
import org.apache.hadoop.hbase.coprocessor.MultiRowMutationEndpoint;
import org.apache.hadoop.hbase.io.encoding.DataBlockEncoding;
import org.apache.hadoop.hbase.io.hfile.BlockCache;
import org.apache.hadoop.hbase.io.hfile.BlockCacheKey;
import org.apache.hadoop.hbase.io.hfile.Cacheable;
import org.apache.hadoop.hbase.io.hfile.LruBlockCache;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;

/** When the scanner stands in for the file reader, the rows are right and the page says why. */
class FallbackTest {
  private static final int ROWS = 3000;

  @Test
  void notNeededForAPlainTable() throws IOException {
    TableDescriptorBuilder table =
        Grid.table()
            .setCoprocessor(ConstraintProcessor.class.getName())
            .setCoprocessor(MultiRowMutationEndpoint.class.getName());
    try (LocalRegion local = Grid.load(new LocalRegion(table), ROWS)) {
      assertEquals(ROWS, read(Grid.query(), local, ScannerReason.SCANNER_REASON_NONE, ""));
    }
  }

  @Test
  void byRequest() throws IOException {
    try (LocalRegion local = Grid.load(new LocalRegion(Grid.table()), ROWS)) {
      assertEquals(0, read(Grid.query().fileReader(false), local, ScannerReason.NOT_ALLOWED, ""));
      assertEquals(0, read(Grid.query().reversed(true), local, ScannerReason.REVERSED, ""));
    }
  }

  @Test
  void forSettings() throws IOException {
    assertRefused(Grid.settings().setNewVersionBehavior(true), "NEW_VERSION_BEHAVIOR");
    assertRefused(
        Grid.settings().setMaxVersions(2).setMinVersions(1).setTimeToLive(3600), "MIN_VERSIONS");
    assertRefused(Grid.settings().setMobEnabled(true), "IS_MOB");
    assertRefused(
        Grid.settings().setDataBlockEncoding(DataBlockEncoding.FAST_DIFF).setCompressTags(true),
        "COMPRESS_TAGS");
    assertRefused(
        Grid.table().setDurability(Durability.SKIP_WAL),
        ScannerReason.FAMILY_SETTING,
        "DURABILITY");
  }

  @Test
  void forACellOfAnUnknownType() throws IOException {
    try (LocalRegion local = Grid.load(new LocalRegion(Grid.table()), ROWS)) {
      Cell strange =
          new KeyValue(
              Grid.key(ROWS), Grid.family(), Grid.column(), 1, KeyValue.Type.Minimum, new byte[1]);
      local.bulkLoad(Grid.family(), Collections.singletonList(Collections.singletonList(strange)));
      read(Grid.query(), local, ScannerReason.UNREADABLE_BLOCK, "java.lang.IllegalStateException");
    }
  }

  @Test
  void forSingleIrregularRows() throws IOException {
    try (LocalRegion local = Grid.load(new LocalRegion(Grid.table()), ROWS)) {
      local.region().put(Grid.put(10, "tagged").setTTL(3_600_000));
      local.region().put(putAt(Grid.key(ROWS), Grid.column(), 1).setTTL(1));
      local.region().put(putAt(Grid.key(2000), new byte[0], 2));
      local.region().delete(new Delete(Grid.key(2000), 1));
      assertEquals(ROWS - 2, read(Grid.query(), local, ScannerReason.IRREGULAR_ROWS, ""));
    }
  }

  @Test
  void forATieBetweenFiles() throws IOException {
    try (LocalRegion local = new LocalRegion(Grid.table())) {
      // The files of one bulk load share a sequence number.
      local.bulkLoad(Grid.family(), Arrays.asList(oneCell("one"), oneCell("other")));
      assertEquals(0, read(Grid.query(), local, ScannerReason.IRREGULAR_ROWS, ""));
    }
  }

  @Test
  void forTheRestOfAPageWithManyIrregularRows() throws IOException {
    try (LocalRegion local = Grid.load(new LocalRegion(Grid.table()), ROWS)) {
      for (int row = 0; row < ROWS; row += 10) {
        local.region().put(Grid.put(row, "tagged").setTTL(3_600_000));
      }
      long fromFiles = read(Grid.query(), local, ScannerReason.IRREGULAR_ROWS, "");
      assertTrue(fromFiles > 0 && fromFiles < ROWS / 5, fromFiles + " rows came from files");
    }
  }

  @Test
  void afterABlockThatCannotBeRead() throws IOException {
    assertRecoversFrom(
        () -> {
          throw new IllegalArgumentException();
        },
        ScannerReason.UNREADABLE_BLOCK,
        "java.lang.IllegalArgumentException");
  }

  @Test
  void forGoodOnceAPrivateMethodIsMissing() throws IOException, ReflectiveOperationException {
    String detail = "java.lang.NoSuchMethodError: gone";
    try {
      assertRecoversFrom(
          () -> {
            throw new NoSuchMethodError("gone");
          },
          ScannerReason.HBASE_VERSION,
          detail);
      assertRefused(Grid.table(), ScannerReason.HBASE_VERSION, detail);
    } finally {
      Field mismatch = PrivateApi.class.getDeclaredField("MISMATCH");
      mismatch.setAccessible(true);
      ((AtomicReference<?>) mismatch.get(null)).set(null);
    }
  }

  /** The fault strikes once, in the block cache, when the task already has some rows. */
  private static void assertRecoversFrom(Runnable fault, ScannerReason reason, String detail)
      throws IOException {
    AtomicInteger blocksBeforeFault = new AtomicInteger(-1);
    BlockCache faulty =
        new LruBlockCache(1 << 24, 1 << 10) {
          @Override
          public Cacheable getBlock(BlockCacheKey key, boolean keep, boolean again, boolean count) {
            if (blocksBeforeFault.decrementAndGet() == 0) {
              fault.run();
            }
            return super.getBlock(key, keep, again, count);
          }
        };
    try (LocalRegion local = Grid.load(new LocalRegion(Grid.table(), faulty), ROWS)) {
      blocksBeforeFault.set(300);
      long fromFiles = read(Grid.query(), local, reason, detail);
      assertTrue(fromFiles > 0 && fromFiles < ROWS, fromFiles + " rows came from files");
    } finally {
      faulty.shutdown();
    }
  }

  private static Put putAt(byte[] row, byte[] qualifier, long timestamp) {
    return new Put(row).addColumn(Grid.family(), qualifier, timestamp, Bytes.toBytes("v"));
  }

  private static List<Cell> oneCell(String value) {
    return Collections.singletonList(
        new KeyValue(Grid.key(0), Grid.family(), Grid.column(), 1, Bytes.toBytes(value)));
  }

  private static void assertRefused(ColumnFamilyDescriptorBuilder family, String setting)
      throws IOException {
    assertRefused(LocalRegion.table(family.build()), ScannerReason.FAMILY_SETTING, setting);
  }

  private static void assertRefused(
      TableDescriptorBuilder table, ScannerReason reason, String detail) throws IOException {
    try (LocalRegion local = new LocalRegion(table)) {
      // A file says that its tags are compressed only if it has some.
      local.region().put(Grid.put(100, "tagged").setTTL(3_600_000));
      Grid.load(local, 100);
      assertEquals(0, read(Grid.query(), local, reason, detail));
    }
  }

  /** Returns the number of rows that came from files. */
  private static long read(Query query, LocalRegion local, ScannerReason reason, String detail)
      throws IOException {
    Query.Answer answer = query.askEndpoint(local.region());
    assertEquals(query.askScanner(local.region()), answer.rows);
    Page page = answer.pages.get(0);
    assertEquals(reason, page.getScannerReason());
    assertEquals(detail, page.getScannerDetail());
    return answer.rowsFromFiles();
  }
}
