package hbasefdw.page;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.NavigableSet;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class PageTurnTest {
  private static final long HOUR = 3_600_000;

  private final AtomicLong running = new AtomicLong();
  private final NavigableSet<Long> line = new ConcurrentSkipListSet<>();

  @Test
  void noMoreRunThanTheLimit() throws Exception {
    try (PageTurn first = newTurn();
        PageTurn second = newTurn();
        PageTurn third = newTurn()) {
      assertTrue(first.take(2, 0, 0));
      assertTrue(second.take(2, 0, 0));
      assertFalse(third.take(2, 0, 1));
    }
    assertEquals(0, running.get());
    assertTrue(line.isEmpty());
  }

  @Test
  void whoeverHasWaitedLongestGetsTheNextTurn() throws Exception {
    PageTurn first = newTurn();
    assertTrue(first.take(1, 0, 0));
    FutureTask<Boolean> recent = ask(0);
    while (line.isEmpty()) {
      Thread.sleep(1);
    }
    assertFalse(ask(0).get());
    FutureTask<Boolean> patient = ask(HOUR);
    assertFalse(recent.get());
    first.close();
    assertTrue(patient.get());
  }

  private FutureTask<Boolean> ask(long millisWaited) {
    FutureTask<Boolean> answer = new FutureTask<>(() -> newTurn().take(1, millisWaited, HOUR));
    new Thread(answer).start();
    return answer;
  }

  private PageTurn newTurn() {
    return new PageTurn(running, line);
  }
}
