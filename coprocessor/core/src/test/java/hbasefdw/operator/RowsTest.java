package hbasefdw.operator;

import static hbasefdw.page.Pages.UNLIMITED;
import static hbasefdw.page.Pages.keys;
import static hbasefdw.page.Pages.row;
import static hbasefdw.page.Pages.run;
import static hbasefdw.page.Plans.column;
import static hbasefdw.page.Plans.constant;
import static hbasefdw.page.Plans.table;
import static hbasefdw.page.Plans.test;
import static hbasefdw.plan.Type.Kind.INT8;
import static hbasefdw.plan.Type.Kind.TEXT;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.protobuf.ByteString;
import hbasefdw.page.Pages;
import hbasefdw.plan.Expression;
import hbasefdw.plan.Function;
import hbasefdw.plan.Page;
import hbasefdw.plan.Plan;
import hbasefdw.plan.Sample;
import hbasefdw.plan.SortKey;
import hbasefdw.plan.TopN;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

/** The operations that send rows: SendRows, Sample and TopN. */
class RowsTest {
  private static final List<byte[][]> MIXED =
      Arrays.asList(
          row("a", 1, 1),
          row("b", 0, "x"),
          row("c", 1, "x"),
          row("d", "x", 1),
          row("e", null, 1),
          row("f", 1, null),
          row("g", 2, 2));

  private static Expression isPositive(int column) {
    return test(Function.GREATER, column(column, INT8), constant(INT8, 0L));
  }

  private static Plan.Builder filtered(Expression... conditions) {
    return table("int8", "int8").addAllConditions(Arrays.asList(conditions));
  }

  private static List<byte[][]> numbered(int count) {
    return IntStream.range(0, count).mapToObj(i -> row(i, i, i)).collect(Collectors.toList());
  }

  @Test
  void handsBackARowWhoseReachedConditionNamesABadCell() {
    assertEquals("a c d! f g", keys(run(filtered(isPositive(0)), MIXED)));
    assertEquals("a c! d! g", keys(run(filtered(isPositive(0), isPositive(1)), MIXED)));
    assertEquals(
        "a b! c! d! g",
        keys(run(filtered(test(Function.AND, isPositive(0), isPositive(1))), MIXED)));
  }

  @Test
  void tellsAMissingCellFromAnEmptyOne() {
    Page page = run(table("text"), Arrays.asList(row("a", ""), row("b", null), row("c", "x")));
    assertEquals(
        Arrays.asList(ByteString.EMPTY, null, ByteString.copyFromUtf8("x")),
        Pages.split(page.getRows().getCells(0)));
  }

  @Test
  void stopsAtTheRowThatSpendsTheBudget() {
    List<Page> byRows = run(filtered(isPositive(0)), MIXED, UNLIMITED, 2);
    assertEquals(
        Arrays.asList("a c", "d! f", "g"),
        byRows.stream().map(Pages::keys).collect(Collectors.toList()));
    assertEquals(3, byRows.get(0).getRowsFromScanner());
    assertEquals(MIXED.size(), run(filtered(isPositive(0)), MIXED, 1, UNLIMITED).size());
    for (Page page : run(filtered(), numbered(5000), 4000, UNLIMITED)) {
      assertTrue(page.getSerializedSize() <= 4000);
    }
  }

  @Test
  void samplesThePassingRows() {
    Plan.Builder plan = filtered(isPositive(0));
    assertEquals("d!", keys(run(plan.setSample(Sample.getDefaultInstance()), MIXED)));
    Page page = run(plan.setSample(Sample.newBuilder().setProbability(0.25)), numbered(40_000));
    // Over eleven standard deviations.
    assertEquals(10_000, page.getRows().getKeys().getLengthsCount(), 1000);
  }

  @Test
  void topNHandsBackAnyBadCellAndGivesItNoSlot() {
    TopN.Builder top =
        TopN.newBuilder()
            .setLimit(1)
            .addKeys(SortKey.newBuilder().setExpression(column(0, INT8)).setDescending(true));
    assertEquals("c! d! g", keys(run(filtered(isPositive(0)).setTopN(top), MIXED)));
    assertEquals("c! d!", keys(run(filtered(isPositive(0)).setTopN(top.setLimit(0)), MIXED)));
  }

  @Test
  void aHugeTopNJustFillsThePage() {
    Plan.Builder plan = filtered().setTopN(TopN.newBuilder().setLimit(UNLIMITED));
    List<Page> pages = run(plan, numbered(5000), 50_000, 1);
    assertEquals(5000, keys(pages).size());
    assertTrue(pages.size() > 1 && pages.size() < 100);
  }

  @Property(seed = "1", tries = 100)
  void topNAgreesWithSorting(
      @ForAll long seed,
      @ForAll @IntRange(min = 1, max = 300) int limit,
      @ForAll boolean descending,
      @ForAll boolean nullsFirst) {
    Random random = new Random(seed);
    List<String> names = new ArrayList<>();
    List<byte[][]> rows = new ArrayList<>();
    for (int i = 0; i < 2500; i++) {
      names.add(random.nextInt(30) == 0 ? null : "name " + random.nextInt(1 << random.nextInt(20)));
      rows.add(row(i, names.get(i), -i));
    }
    TopN.Builder top =
        TopN.newBuilder()
            .setLimit(limit)
            .addKeys(
                SortKey.newBuilder()
                    .setExpression(column(0, TEXT))
                    .setDescending(descending)
                    .setNullsFirst(nullsFirst))
            .addKeys(SortKey.newBuilder().setExpression(column(1, INT8)));
    Comparator<String> order = descending ? Comparator.reverseOrder() : Comparator.naturalOrder();
    Comparator<Integer> byName =
        Comparator.comparing(
            names::get, nullsFirst ? Comparator.nullsFirst(order) : Comparator.nullsLast(order));
    assertEquals(
        IntStream.range(0, rows.size())
            .boxed()
            .sorted(byName.thenComparing(Comparator.reverseOrder()))
            .limit(limit)
            .map(String::valueOf)
            .sorted()
            .collect(Collectors.toList()),
        keys(run(table("text", "int8").setTopN(top), rows, UNLIMITED, 1)).stream()
            .sorted()
            .collect(Collectors.toList()));
  }
}
