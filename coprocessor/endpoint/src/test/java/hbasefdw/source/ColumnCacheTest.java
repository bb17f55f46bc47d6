package hbasefdw.source;

import static hbasefdw.source.Ledger.AMOUNT;
import static hbasefdw.source.Ledger.FEE;
import static hbasefdw.source.Ledger.LABEL;
import static hbasefdw.source.Ledger.MAIN;
import static hbasefdw.source.Ledger.SIDE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import hbasefdw.testing.LocalRegion;
import hbasefdw.testing.Query;
import java.io.IOException;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.regionserver.HStoreFile;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.hbase.util.EnvironmentEdgeManager;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The cache is never stale, and is used when it should be. */
class ColumnCacheTest {
  private static final String SIZE = "hbase_fdw.column.cache.size";
  private static final int HISTORIES = 24;
  private static final int STEPS = 12;
  private static final int QUESTIONS_PER_STEP = 3;
  private static final int ROWS = 5000;

  private int histories;
  private long rowsRead;
  private long rowsFromCache;

  @Property(tries = HISTORIES, seed = "1", shrinking = ShrinkingMode.OFF)
  void cacheFilesAndScannerAgreeAfterAnyHistory(@ForAll long seed) throws IOException {
    LedgerHistory history = new LedgerHistory(seed);
    EnvironmentEdgeManager.injectEdge(() -> System.currentTimeMillis() + history.millisPassed());
    try (LocalRegion local = new LocalRegion(history.table())) {
      local.serverSettings().set(SIZE, seed % 4 == 0 ? "100k" : "20m");
      history.load(local);
      for (int step = 0; step < STEPS; step++) {
        for (int i = 0; i < QUESTIONS_PER_STEP; i++) {
          compareWithScanner(history.question(), local.region(), i == 0);
        }
        history.advance(local);
      }
      for (HStoreFile file : local.files()) {
        assertEquals(0, file.getRefCount(), "a page left a file pinned");
      }
    } finally {
      EnvironmentEdgeManager.reset();
    }
    if (++histories == HISTORIES) {
      assertTrue(rowsFromCache > rowsRead / 4, rowsFromCache + " of " + rowsRead);
    }
  }

  private void compareWithScanner(Ledger question, HRegion region, boolean uncachedToo)
      throws IOException {
    Ledger.Answer expected = question.askScanner(region);
    Ledger.Answer cached = question.askEndpoint(region);
    assertEquals(expected.totals, cached.totals);
    assertEquals(expected.rowsRead, cached.rowsRead);
    rowsRead += cached.rowsRead;
    rowsFromCache += cached.rowsFromCache;
    if (uncachedToo) {
      question.query.columnCache(false).fileReader(rowsRead % 4 > 0);
      assertEquals(expected.totals, question.askEndpoint(region).totals);
    }
  }

  /** Every write leaves its row's amount and fee adding up to 0, so a torn row would show. */
  @Test
  void pagesSeeWholeWritesWhileFilesAreFlushedAndCompacted() throws Exception {
    ExecutorService writer = Executors.newSingleThreadExecutor();
    try (LocalRegion local = loaded()) {
      Future<?> writing = writer.submit(() -> rewrite(local.region()));
      Ledger question = new Ledger();
      question.readsFees = true;
      long fromCache = 0;
      while (!writing.isDone()) {
        Ledger.Answer answer = question.askEndpoint(local.region());
        assertEquals(ROWS, answer.totals.get("rows <x>"));
        assertEquals(0, answer.totals.get("amounts <x>") + answer.totals.get("fees <x>"));
        fromCache += answer.rowsFromCache;
      }
      writing.get();
      assertTrue(fromCache > 0);
      assertEquals(
          question.askScanner(local.region()).totals, question.askEndpoint(local.region()).totals);
    } finally {
      writer.shutdownNow();
    }
  }

  private static Void rewrite(HRegion region) throws IOException {
    Random random = new Random(1);
    for (int round = 1; round <= 24; round++) {
      for (int i = 0; i < 60; i++) {
        region.put(balanced(random.nextInt(ROWS), random.nextInt(1000)));
      }
      region.flush(true);
      if (round % 6 == 0) {
        region.compact(round % 12 == 0);
      }
    }
    return null;
  }

  @Test
  void aQuestionWithNewConstantsFindsItsColumns() throws IOException {
    try (LocalRegion local = loaded()) {
      assertEquals(0, rowsFromCache(below(100), local));
      assertEquals(ROWS, rowsFromCache(below(200), local));
    }
  }

  @Test
  void aFewNewRowsAreLaidOverAChunkAndManyRebuildIt() throws IOException {
    try (LocalRegion local = loaded()) {
      rowsFromCache(new Ledger(), local);
      local.region().put(balanced(7, 7));
      local.region().delete(new Delete(Bytes.toBytes(8)));
      assertEquals(ROWS - 2, rowsFromCache(new Ledger(), local));
      local.region().flush(true);
      assertEquals(ROWS - 2, rowsFromCache(new Ledger(), local));

      for (int id = 10; id < ROWS; id += 10) {
        local.region().put(balanced(id, 1));
      }
      local.region().flush(true);
      rowsFromCache(new Ledger(), local);
      assertEquals(0, rowsFromCache(new Ledger(), local));
      assertEquals(ROWS - 1, rowsFromCache(new Ledger(), local));
    }
  }

  @Test
  void aShortRangeBuildsNothing() throws IOException {
    try (LocalRegion local = loaded()) {
      Ledger question = new Ledger();
      question.query.range(
          Query.bound(Bytes.toBytes(100), true), Query.bound(Bytes.toBytes(200), true));
      rowsFromCache(question, local);
      assertEquals(0, rowsFromCache(question, local));
    }
  }

  /** The range is long enough for a chunk, which would run on into the row. */
  @Test
  void aRowThatNoPageCanHoldDoesNotFailTheRangeBeforeIt() throws IOException {
    try (LocalRegion local = loaded()) {
      byte[] large = Bytes.toBytes(ROWS);
      local.region().put(new Put(large).addColumn(MAIN, LABEL, new byte[65 << 20]));
      local.region().flush(true);
      Ledger question = new Ledger();
      question.query.range(null, Query.bound(large, false));
      assertEquals(ROWS, question.askEndpoint(local.region()).totals.get("rows <x>"));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"0", "2k"})
  void aCacheThatIsOffOrTooSmallOnlyCostsSpeed(String size) throws IOException {
    try (LocalRegion local = loaded()) {
      local.serverSettings().set(SIZE, size);
      rowsFromCache(new Ledger(), local);
      assertEquals(0, rowsFromCache(new Ledger(), local));
    }
  }

  /** There is room for one region's chunk, but not for its parent's too. */
  @Test
  void aClosedRegionGivesItsMemoryBack() throws IOException {
    try (LocalRegion local = loaded()) {
      local.serverSettings().set(SIZE, "60k");
      rowsFromCache(new Ledger(), local);
      assertEquals(ROWS, rowsFromCache(new Ledger(), local));
      local.split(Bytes.toBytes(1), true);
      assertEquals(0, rowsFromCache(new Ledger(), local));
      assertEquals(ROWS - 1, rowsFromCache(new Ledger(), local));
    }
  }

  private static Ledger below(int limit) {
    Ledger question = new Ledger();
    question.limit = limit;
    return question;
  }

  /** Checks the answer too. */
  private static long rowsFromCache(Ledger question, LocalRegion local) throws IOException {
    Ledger.Answer answer = question.askEndpoint(local.region());
    assertEquals(question.askScanner(local.region()).totals, answer.totals);
    return answer.rowsFromCache;
  }

  private static LocalRegion loaded() throws IOException {
    LocalRegion local =
        new LocalRegion(
            LocalRegion.table(
                ColumnFamilyDescriptorBuilder.of(MAIN), ColumnFamilyDescriptorBuilder.of(SIDE)));
    for (int id = 0; id < ROWS; id++) {
      local.region().put(balanced(id, id % 1000));
    }
    local.region().flush(true);
    return local;
  }

  private static Put balanced(int id, int amount) {
    return new Put(Bytes.toBytes(id))
        .addColumn(MAIN, AMOUNT, Bytes.toBytes(amount))
        .addColumn(MAIN, LABEL, Bytes.toBytes("x"))
        .addColumn(SIDE, FEE, Bytes.toBytes(-amount));
  }
}
