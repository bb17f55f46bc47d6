package hbasefdw.observer;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

class RecentWritesTest {
  private final RecentWrites writes = new RecentWrites();

  @Test
  void aWriteIsFoundOrElseKnownToBeForgotten() {
    long before = writes.mark();
    assertFalse(writes.has(-1, before));
    writes.add(-1);
    for (int other = 0; other < 20_000; other++) {
      assertTrue(writes.has(-1, before) == writes.remembersAllSince(before));
      writes.add(other);
    }
    assertFalse(writes.remembersAllSince(before));
  }

  @Test
  void aMarkFromAnotherOpeningProvesNothing() {
    assertFalse(writes.remembersAllSince(new RecentWrites().mark()));
  }
}
