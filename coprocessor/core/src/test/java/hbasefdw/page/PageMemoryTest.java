package hbasefdw.page;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class PageMemoryTest {
  private static final int MEGABYTE = 1 << 20;
  private static final long HEAP = 1024L * MEGABYTE;

  private final AtomicLong used = new AtomicLong();

  @Test
  void aPageGetsWhatItWantsWhileThereIsRoom() {
    try (PageMemory page = new PageMemory(HEAP, used)) {
      assertEquals(MEGABYTE, page.reserve(MEGABYTE));
    }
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
}
