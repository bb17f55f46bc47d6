package hbasefdw.operator;

import static hbasefdw.page.Pages.UNLIMITED;
import static hbasefdw.page.Pages.read;
import static hbasefdw.page.Pages.row;
import static hbasefdw.page.Plans.accumulator;
import static hbasefdw.page.Plans.call;
import static hbasefdw.page.Plans.column;
import static hbasefdw.page.Plans.constant;
import static hbasefdw.page.Plans.groupBy;
import static hbasefdw.page.Plans.table;
import static hbasefdw.page.Plans.test;
import static hbasefdw.plan.Type.Kind.FLOAT8;
import static hbasefdw.plan.Type.Kind.INT8;
import static hbasefdw.plan.Type.Kind.NUMERIC;
import static hbasefdw.plan.Type.Kind.TEXT;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import hbasefdw.page.Pages;
import hbasefdw.plan.Accumulator;
import hbasefdw.plan.Aggregate;
import hbasefdw.plan.Expression;
import hbasefdw.plan.Function;
import hbasefdw.plan.Groups;
import hbasefdw.plan.Page;
import hbasefdw.plan.Plan;
import hbasefdw.plan.State;
import hbasefdw.plan.Type.Kind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class AggregateTest {
  /** Partial results by group and name, merged as PostgreSQL would merge them. */
  private static final class Totals {
    final Map<String, BigDecimal> values = new HashMap<>();

    void merge(List<Object> group, String name, Object value, BinaryOperator<BigDecimal> merge) {
      if (value != null) {
        values.merge(group + name, new BigDecimal(value.toString()), merge);
      }
    }

    void add(
        List<Object> group, long rows, Object sum, Object squares, Object least, Object quotients) {
      merge(group, "rows", rows, BigDecimal::add);
      merge(group, "sum", sum, BigDecimal::add);
      merge(group, "squares", squares, BigDecimal::add);
      merge(group, "least", least, (left, right) -> left.min(right));
      values.computeIfPresent(group + "least", (name, value) -> value.stripTrailingZeros());
      merge(group, "quotients", quotients, BigDecimal::add);
    }

    void add(Groups groups) {
      List<Object> names = read(TEXT, groups.getKeys(0));
      List<Object> numbers = read(INT8, groups.getKeys(1));
      List<Object> sums = read(NUMERIC, groups.getStates(1).getValues(0));
      List<Object> squares = read(NUMERIC, groups.getStates(1).getValues(1));
      List<Object> least = read(NUMERIC, groups.getStates(2).getValues(0));
      List<Object> quotients = read(NUMERIC, groups.getStates(3).getValues(0));
      Set<List<Object>> seen = new HashSet<>();
      for (int i = 0; i < groups.getCount(); i++) {
        List<Object> group = Arrays.asList(names.get(i), numbers.get(i));
        assertTrue(seen.add(group));
        add(
            group,
            groups.getStates(0).getCounts(i),
            sums.get(i),
            squares.get(i),
            least.get(i),
            quotients.get(i));
      }
    }
  }

  /**
   * SELECT name, number, count(*), sum(amount), sum(amount^2), min(amount), sum(1000 / divisor)
   * FILTER (WHERE divisor < 40) WHERE divisor <> 7 GROUP BY 1, 2.
   */
  private static Plan.Builder query() {
    Expression amount = column(2, NUMERIC);
    Expression divisor = column(3, INT8);
    return table("text", "int8", "numeric", "int8")
        .addConditions(test(Function.NOT_EQUAL, divisor, constant(INT8, 7L)))
        .setAggregate(
            groupBy(column(0, TEXT), column(1, INT8))
                .addAccumulators(Accumulator.newBuilder().setKind(Accumulator.Kind.COUNT))
                .addAccumulators(accumulator(Accumulator.Kind.EXACT_SQUARES, amount))
                .addAccumulators(accumulator(Accumulator.Kind.MIN, amount))
                .addAccumulators(
                    accumulator(
                            Accumulator.Kind.EXACT_SUM,
                            call(Function.DIVIDE, INT8, constant(INT8, 1000L), divisor))
                        .setFilter(test(Function.LESS, divisor, constant(INT8, 40L)))));
  }

  @Property(seed = "1", tries = 60)
  void agreesWithNaiveGroupingUnderAnyBudget(
      @ForAll long seed, @ForAll @IntRange(max = 22) int budgetBits) {
    Random random = new Random(seed);
    int spread = 1 << random.nextInt(11);
    List<byte[][]> rows = new ArrayList<>();
    List<String> handedBack = new ArrayList<>();
    Totals expected = new Totals();
    for (int i = 0; i < (budgetBits < 12 ? 200 : 4000); i++) {
      String name = random.nextInt(9) == 0 ? null : "a long name".substring(random.nextInt(12));
      Long number = random.nextInt(9) == 0 ? null : (long) random.nextInt(spread);
      BigInteger digits = new BigInteger(random.nextInt(70), random);
      BigDecimal amount =
          random.nextInt(4) == 0
              ? null
              : new BigDecimal(
                  random.nextBoolean() ? digits : digits.negate(),
                  random.nextInt(3) * random.nextInt(12));
      int divisor = random.nextInt(50);
      boolean corrupt = random.nextInt(50) == 0;
      rows.add(row(i, name, number, corrupt ? "x" : amount, divisor));
      if (divisor != 7 && (corrupt || divisor == 0)) {
        handedBack.add(i + "!");
      } else if (divisor != 7) {
        expected.add(
            Arrays.asList(name, number),
            1,
            amount,
            amount == null ? null : amount.pow(2),
            amount,
            divisor < 40 ? 1000 / divisor : null);
      }
    }
    List<Page> pages = Pages.run(query(), rows, 1 << budgetBits, 1 + random.nextInt(100));
    Totals actual = new Totals();
    pages.forEach(page -> actual.add(page.getGroups()));
    assertEquals(expected.values, actual.values);
    assertEquals(handedBack, Pages.keys(pages));
  }

  private static Page aggregate(Kind kind, Aggregate.Builder aggregate, Object... cells) {
    return Pages.run(
        table(kind.name()).setAggregate(aggregate),
        Arrays.stream(cells)
            .map(cell -> row(String.valueOf(cell), cell))
            .collect(Collectors.toList()));
  }

  private static Page accumulate(Accumulator.Kind function, Kind kind, Object... cells) {
    return aggregate(
        kind, groupBy().addAccumulators(accumulator(function, column(0, kind))), cells);
  }

  private static Object stateValue(Page page, Kind kind, int index) {
    State state = page.getGroups().getStates(0);
    return read(kind, state.getValues(index)).get(0);
  }

  @Test
  void groupsByByteImage() {
    Page numerics =
        aggregate(
            NUMERIC, groupBy(column(0, NUMERIC)), "1.0", "1.00", null, "1.0", "1e30", "1e30", null);
    assertEquals(
        "[1.0, 1.00, null, 1" + String.format("%030d", 0) + "]",
        read(NUMERIC, numerics.getGroups().getKeys(0)).toString());
    Page floats = aggregate(FLOAT8, groupBy(column(0, FLOAT8)), "0", "-0", "NaN", "NaN", "0");
    assertEquals(Arrays.asList(0.0, -0.0, Double.NaN), read(FLOAT8, floats.getGroups().getKeys(0)));
  }

  @Test
  void hasNoGroupUnlessARowPassed() {
    assertEquals(0, accumulate(Accumulator.Kind.MAX, INT8, "x").getGroups().getCount());
    Page onlyNull = accumulate(Accumulator.Kind.MAX, INT8, (Object) null);
    assertEquals(0, onlyNull.getGroups().getStates(0).getCounts(0));
    assertNull(stateValue(onlyNull, INT8, 0));
  }

  @Test
  void keepsExtremesBeyondTheirBatch() {
    Object[] texts =
        IntStream.range(0, 5000).mapToObj(i -> "text " + (i * 7919 + 4000) % 5000).toArray();
    assertEquals("text 999", stateValue(accumulate(Accumulator.Kind.MAX, TEXT, texts), TEXT, 0));
    assertEquals(1.0, stateValue(accumulate(Accumulator.Kind.MIN, FLOAT8, "NaN", 1), FLOAT8, 0));
    assertEquals(
        Double.NaN, stateValue(accumulate(Accumulator.Kind.MAX, FLOAT8, 1, "NaN"), FLOAT8, 0));
  }

  @Test
  void sumsBeyondALong() {
    Page page =
        accumulate(
            Accumulator.Kind.EXACT_SUM, INT8, Long.MIN_VALUE, Long.MIN_VALUE, -1, Long.MIN_VALUE);
    assertEquals(new BigDecimal("-27670116110564327425"), stateValue(page, NUMERIC, 0));
  }

  @Test
  void sumsFloatsInTheirOwnType() {
    assertEquals(
        0x1p24,
        stateValue(accumulate(Accumulator.Kind.FLOAT_SUM, Kind.FLOAT4, 1 << 24, 1, 1), FLOAT8, 0));
    assertEquals(-0.0, stateValue(accumulate(Accumulator.Kind.FLOAT_SUM, FLOAT8, "-0"), FLOAT8, 0));
  }

  @Test
  void momentsAreStableAndLeaveOutWhatCouldOverflow() {
    Page page =
        accumulate(
            Accumulator.Kind.FLOAT_MOMENTS,
            FLOAT8,
            1e9 + 1,
            "NaN",
            1e9 + 2,
            "1e200",
            1e9 + 3,
            "-Infinity");
    assertEquals("NaN! 1e200! -Infinity!", Pages.keys(page));
    assertEquals(3, page.getGroups().getStates(0).getCounts(0));
    assertEquals(3e9 + 6, stateValue(page, FLOAT8, 0));
    assertEquals(2.0, stateValue(page, FLOAT8, 1));
  }

  @Test
  void losesNoRowWhenAStateGivesBytesBack() {
    List<byte[][]> rows = new ArrayList<>(Arrays.asList(row(0, 0, "1e150"), row(1, "x", 0)));
    IntStream.range(0, 20).forEach(i -> rows.add(row(2 + i, i, 1)));
    Plan.Builder plan =
        table("int8", "numeric")
            .setAggregate(
                groupBy(column(0, INT8))
                    .addAccumulators(accumulator(Accumulator.Kind.MIN, column(1, NUMERIC))));
    for (int bytes = 200; bytes < 800; bytes += 50) {
      long inputs = 0;
      for (Page page : Pages.run(plan, rows, bytes, UNLIMITED)) {
        inputs += page.getGroups().getStates(0).getCountsList().stream().mapToLong(n -> n).sum();
      }
      assertEquals(21, inputs);
    }
  }

  @Test
  void endsThePageWhenTheGroupsFillIt() {
    List<byte[][]> rows =
        IntStream.range(0, 20_000).mapToObj(i -> row(i, "group " + i)).collect(Collectors.toList());
    List<Page> pages =
        Pages.run(table("text").setAggregate(groupBy(column(0, TEXT))), rows, 100_000, UNLIMITED);
    assertEquals(rows.size(), pages.stream().mapToInt(page -> page.getGroups().getCount()).sum());
    pages.forEach(page -> assertTrue(page.getSerializedSize() < 100_000));
  }
}
