package hbasefdw.page;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import hbasefdw.page.LargeRowException.Remedy;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class PageMemoryTest {
  private static final int MEGABYTE = 1 << 20;
  private static final long HEAP = 128L * MEGABYTE;

  private final AtomicLong used = new AtomicLong();

  @Test
  void aPageGetsWhatItWantsWhileThereIsRoom() {
    try (PageMemory page = new PageMemory(HEAP, used)) {
      assertEquals(MEGABYTE, page.reserve(MEGABYTE));
    }
  }

  @Test
  void onlyOnePageAtATimeGoesBeyondTheLimitForARow() {
    try (PageMemory second = new PageMemory(HEAP, used)) {
      try (PageMemory first = new PageMemory(HEAP, used)) {
        first.holdRowOf(40 * MEGABYTE);
        assertEquals(Remedy.RETRY, remedyFor(second, 3 * MEGABYTE));
        first.holdRowOf(50 * MEGABYTE);
        assertEquals(50 * MEGABYTE, used.get());
      }
      second.holdRowOf(60 * MEGABYTE);
      assertEquals(Remedy.PLAIN_SCAN, remedyFor(second, 65 * MEGABYTE));
    }
    assertEquals(0, used.get());
  }

  @Test
  void manyLargePagesShrinkAndGiveAllBack() {
    List<PageMemory> pages = new ArrayList<>();
    for (int i = 0; i < 64; i++) {
      pages.add(new PageMemory(HEAP, used));
      assertTrue(pages.get(i).reserve(32 * MEGABYTE) >= PageMemory.LEAST_BYTES);
    }
    assertTrue(used.get() <= 48 * MEGABYTE, used + " bytes");
    pages.forEach(PageMemory::close);
    assertEquals(0, used.get());
  }

  private static Remedy remedyFor(PageMemory memory, long rowBytes) {
    return assertThrows(LargeRowException.class, () -> memory.holdRowOf(rowBytes)).remedy;
  }
}
