package hbasefdw.page;

import static hbasefdw.page.Pages.UNLIMITED;
import static hbasefdw.page.Plans.table;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.protobuf.ByteString;
import hbasefdw.plan.Bound;
import hbasefdw.plan.Budget;
import hbasefdw.plan.Page;
import hbasefdw.plan.PageRequest;
import hbasefdw.plan.Type.Kind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class PageTaskTest {
  private static PageTask parse(PageRequest.Builder request) throws PlanException {
    return PageTask.parse(request.build().toByteArray());
  }

  /** Takes ranges such as [a,c) and (c,], where a missing key is an open end. */
  private static PageTask withRanges(String ranges) throws PlanException {
    PageRequest.Builder request = Pages.request(table(), 1, 1).clearRanges();
    for (String text : ranges.split(" ", -1)) {
      String[] ends = text.substring(1, text.length() - 1).split(",", -1);
      hbasefdw.plan.KeyRange.Builder range = hbasefdw.plan.KeyRange.newBuilder();
      if (!ends[0].isEmpty()) {
        range.setLow(bound(ends[0], text.startsWith("[")));
      }
      if (!ends[1].isEmpty()) {
        range.setHigh(bound(ends[1], text.endsWith("]")));
      }
      request.addRanges(range);
    }
    return parse(request);
  }

  private static Bound bound(String row, boolean inclusive) {
    return Bound.newBuilder().setRow(ByteString.copyFromUtf8(row)).setInclusive(inclusive).build();
  }

  @Test
  void aProbeNeedsNoPlan() throws Exception {
    assertTrue(parse(PageRequest.newBuilder().setProtocolVersion(1)).isProbe());
    Page reply = Page.parseFrom(Replies.probe("", ""));
    assertEquals(Page.Status.OK, reply.getStatus());
    assertTrue(reply.getJarVersion().matches("\\d+\\.\\d+\\.\\d+"));
    assertEquals(Page.Status.UNSUPPORTED, Page.parseFrom(Replies.unsupported("a")).getStatus());
    assertEquals("why", Page.parseFrom(Replies.failed("why")).getMessage());
  }

  @Test
  void readsRanges() throws PlanException {
    PageTask task = withRanges("(,c) [c,c] (c,d] [é,)");
    assertNull(task.ranges().get(0).low());
    assertArrayEquals(new byte[] {'c'}, task.ranges().get(0).stop());
    assertArrayEquals(new byte[] {'c'}, task.ranges().get(1).start());
    assertArrayEquals(new byte[] {'c', 0}, task.ranges().get(2).start());
    assertArrayEquals(new byte[] {'d', 0}, task.ranges().get(2).stop());
    assertNull(task.ranges().get(3).stop());
  }

  @ParameterizedTest
  @ValueSource(strings = {"[b,a]", "[a,b] [b,c]", "[c,d] [a,b]", "[a,) [b,c]", "[a,b] (,d]"})
  void refusesDisorderedRanges(String ranges) {
    assertThrows(PlanException.class, () -> withRanges(ranges));
  }

  @ParameterizedTest
  @EnumSource(ScannerReason.class)
  void reportsProgress(ScannerReason reason) throws Exception {
    PageProgress progress =
        new PageProgress(new byte[] {'r'}, true, null, 0, 3, 4, reason, "detail");
    Page page = Page.parseFrom(withRanges("(,)").finish(progress));
    assertEquals(bound("r", true), page.getResume());
    assertEquals(3, page.getRowsFromFiles());
    assertEquals(4, page.getRowsFromScanner());
    assertEquals(reason.name(), page.getScannerReason().name().replace("SCANNER_REASON_", ""));
  }

  @Test
  void capsTheTime() throws PlanException {
    Budget.Builder forever = Budget.newBuilder().setMilliseconds(UNLIMITED);
    assertEquals(10_000, parse(Pages.request(table(), 1, 1).setBudget(forever)).budgetMillis());
  }

  @Test
  void wantsFewRowsUntilTheyFailToPass() throws PlanException {
    PageTask task =
        parse(Pages.request(table().addConditions(Plans.constant(Kind.BOOLEAN, 0L)), UNLIMITED, 3));
    assertEquals(3, task.rowsWanted());
    RawBatch batch = new RawBatch(0);
    while (!batch.isFull()) {
      batch.beginRow(new byte[1], 0, 1);
    }
    assertEquals(RawBatch.CAPACITY, task.accept(batch));
    assertEquals(RawBatch.CAPACITY, task.rowsWanted());
  }

  @Test
  void aBatchForgetsADiscardedRow() {
    byte[] large = new byte[1 << 20];
    RawBatch batch = new RawBatch(1);
    batch.beginRow(large, 0, 1);
    batch.setCell(0, large, 0, large.length);
    assertTrue(batch.isFull());
    batch.discardLastRow();
    batch.beginRow(new byte[] {1, 2, 3}, 1, 2);
    assertFalse(batch.isFull());
    assertArrayEquals(new byte[] {2, 3}, batch.key(0));
    assertNull(batch.cell(0, 0));
  }
}
