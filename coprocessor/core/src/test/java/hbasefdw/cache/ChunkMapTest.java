package hbasefdw.cache;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import hbasefdw.plan.Type.Kind;
import java.util.BitSet;
import java.util.Collections;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

/** What stays in a cache that has room for ten chunks. */
class ChunkMapTest {
  private static final String COLUMN = "a";
  private static final long CHUNK_SIZE =
      chunk(0, COLUMN).sizeWithoutColumns() + chunk(0, COLUMN).column(COLUMN).size();

  private final AtomicLong used = new AtomicLong();
  private final AtomicLong nanos = new AtomicLong();
  private final CacheMemory memory = new CacheMemory(10 * CHUNK_SIZE, used, nanos::get);
  private final ChunkMap dashboard = new ChunkMap(memory);
  private final ChunkMap large = new ChunkMap(memory);

  @Test
  void aLargeScanDoesNotEvictWhatIsReused() {
    read(dashboard, 6);
    read(dashboard, 6);
    for (int part = 0; part < 100; part++) {
      waitLong();
      assertTrue(large.keep(chunk(part, COLUMN)));
      assertTrue(used.get() <= memory.limit());
    }
    assertEquals(6, read(dashboard, 6));
  }

  @Test
  void aScanThatDoesNotFitKeepsItsFirstChunks() {
    read(large, 100);
    assertEquals(10, read(large, 100));
  }

  @Test
  void aNewDashboardDisplacesAnAbandonedOne() {
    read(large, 10);
    read(large, 10);
    for (int refresh = 0; refresh < 12; refresh++) {
      waitLong();
      read(dashboard, 6);
    }
    assertEquals(6, read(dashboard, 6));
  }

  @Test
  void allCopiesOfTheJarShareTheLimit() {
    ChunkMap ofOtherJar = new ChunkMap(new CacheMemory(memory.limit(), used, nanos::get));
    read(large, 10);
    assertFalse(ofOtherJar.keep(chunk(0, COLUMN)));
    large.close();
    assertEquals(0, used.get());
    assertTrue(ofOtherJar.keep(chunk(0, COLUMN)));
    assertFalse(large.keep(chunk(0, COLUMN)));
  }

  @Test
  void aChunkGainsTheColumnsOfOneWithTheSameRows() {
    large.keep(chunk(1, COLUMN));
    large.keep(chunk(1, "b"));
    assertNotNull(large.at(new byte[] {1, 9}).column(COLUMN));
    assertNotNull(large.at(new byte[] {1, 9}).column("b"));
    assertNull(large.at(new byte[] {2}));
    large.drop(large.at(new byte[] {1}));
    assertEquals(0, used.get());
  }

  private void waitLong() {
    nanos.addAndGet(TimeUnit.MINUTES.toNanos(1));
  }

  /** Returns how many of the chunks were there. */
  private static int read(ChunkMap chunks, int count) {
    int hits = 0;
    for (int part = 0; part < count; part++) {
      Chunk cached = chunks.at(new byte[] {(byte) part});
      if (cached == null || cached.column(COLUMN) == null) {
        chunks.keep(chunk(part, COLUMN));
      } else {
        chunks.use(cached, Collections.singletonList(COLUMN), true);
        hits++;
      }
    }
    return hits;
  }

  private static Chunk chunk(int part, String column) {
    return new Chunk(
        new byte[] {(byte) part},
        new byte[] {(byte) (part + 1)},
        new Origin(Collections.singleton(1L), 0, false, 0, new long[0], new long[0]),
        new PackedStrings.Builder().build(),
        new BitSet(),
        Collections.singletonMap(column, new CachedColumn.Builder(Kind.INT8).build()));
  }
}
