package hbasefdw.page;

import static hbasefdw.page.Pages.UNLIMITED;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.google.protobuf.ByteString;
import hbasefdw.plan.Bound;
import hbasefdw.plan.CellAddress;
import hbasefdw.plan.CellAddress.Part;
import hbasefdw.plan.CellPosition;
import hbasefdw.plan.CellRanges;
import hbasefdw.plan.KeyRange;
import hbasefdw.plan.Mapping;
import hbasefdw.plan.PageRequest;
import hbasefdw.plan.Plan;
import hbasefdw.plan.SendRows;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Whatever a request says of cells is refused, or becomes something that HBase accepts. */
class CellScopeTest {
  private static final int ROWS_LAYOUT = 0;

  private static CellAddress.Builder address(Part part, String family, String qualifier) {
    return CellAddress.newBuilder()
        .setPart(part)
        .setFamily(ByteString.copyFromUtf8(family))
        .setQualifier(ByteString.copyFromUtf8(qualifier));
  }

  private static Plan.Builder plan(int versions, CellAddress.Builder... cells) {
    Mapping.Builder mapping =
        Mapping.newBuilder().addFamilies(ByteString.copyFromUtf8("d")).setCellVersions(versions);
    Stream.of(cells).forEach(mapping::addCells);
    return Plan.newBuilder().setMapping(mapping).setSendRows(SendRows.getDefaultInstance());
  }

  private static PageRequest.Builder request(Plan.Builder plan) {
    return Pages.request(plan, UNLIMITED, UNLIMITED);
  }

  private static PageTask parse(PageRequest.Builder request) throws PlanException {
    return PageTask.parse(request.build().toByteArray());
  }

  static Stream<Arguments> invalidRequests() {
    CellAddress.Builder value = address(Part.VALUE, "", "");
    Bound bound = Bound.newBuilder().setInclusive(true).build();
    KeyRange from = KeyRange.newBuilder().setLow(bound).build();
    CellRanges.Builder overlapping =
        CellRanges.newBuilder().addQualifiers(from).addQualifiers(from);
    return Stream.of(
        arguments("part is unknown", request(plan(1, value.clone().setPartValue(99)))),
        arguments("no part MAP", request(plan(1, address(Part.MAP, "", "")))),
        arguments("no part NEWEST", request(plan(1, address(Part.NEWEST_TIMESTAMP, "", "")))),
        arguments("no part FAMILY", request(plan(ROWS_LAYOUT, address(Part.FAMILY, "d", "")))),
        arguments("no part QUAL", request(plan(ROWS_LAYOUT, address(Part.QUALIFIER, "d", "")))),
        arguments("names a column", request(plan(1, address(Part.VALUE, "d", "a")))),
        arguments(
            "names a column", request(plan(ROWS_LAYOUT, address(Part.NEWEST_TIMESTAMP, "d", "")))),
        arguments("none of the", request(plan(ROWS_LAYOUT, address(Part.MAP, "e", "")))),
        arguments("mapped twice", request(plan(1, value, value))),
        arguments("backwards", request(plan(1)).setReversed(true)),
        arguments("disjoint", request(plan(1).setCellRanges(overlapping))));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("invalidRequests")
  void namesWhatIsWrong(String cause, PageRequest.Builder request) {
    String message = assertThrows(PlanException.class, () -> parse(request)).getMessage();
    assertTrue(message.contains(cause), message);
  }

  @ParameterizedTest
  @CsvSource({
    "5, 9, 5, 10",
    "-5, 0, 0, 1",
    "20, 9, 10, 10",
    "3, -1, 0, 0",
    "3, -9223372036854775808, 0, 0",
    "3, 9223372036854775807, 3, 9223372036854775807"
  })
  void makesATimeRange(long minTimestamp, long asOf, long min, long limit) throws PlanException {
    Plan.Builder plan =
        plan(1).setCellRanges(CellRanges.newBuilder().setMinTimestamp(minTimestamp));
    plan.setMapping(plan.getMapping().toBuilder().setAsOf(asOf));
    CellScope scope = parse(request(plan)).scope();
    assertEquals(min, scope.minTimestamp());
    assertEquals(limit, scope.timestampLimit());
  }

  @Test
  void capsCountsOfVersions() throws PlanException {
    PageTask task =
        parse(request(plan(-1)).setResumeAfter(CellPosition.newBuilder().setVersions(-1)));
    assertEquals(Integer.MAX_VALUE, task.scope().versions());
    assertFalse(task.resumeAfter().leavesVersions(Integer.MAX_VALUE));
  }

  @Test
  void theRowsLayoutIgnoresWhatIsOnlyForCells() throws PlanException {
    Plan.Builder plan = plan(ROWS_LAYOUT).setCellRanges(CellRanges.newBuilder().setMinTimestamp(5));
    PageTask task = parse(request(plan).setResumeAfter(CellPosition.getDefaultInstance()));
    assertEquals(0, task.scope().minTimestamp());
    assertNull(task.resumeAfter());
  }

  @ParameterizedTest
  @CsvSource({"'', a", "a, a", "aa, m", "mzz, mzz", "n, x", "xa,"})
  void unitesNamedCellsAndMaps(String qualifier, String ceiling) throws PlanException {
    Plan.Builder plan =
        plan(
            ROWS_LAYOUT,
            address(Part.TIMESTAMP, "d", "x"),
            address(Part.MAP, "d", "ma"),
            address(Part.MAP, "d", "m"),
            address(Part.VALUE, "d", "mb"),
            address(Part.VALUE, "d", "a"));
    RangeSet ranges = parse(request(plan)).scope().qualifiers(new byte[] {'d'});
    byte[] found = ranges.ceiling(qualifier.getBytes(UTF_8));
    assertEquals(ceiling, found == null ? null : new String(found, UTF_8));
  }
}
