package hbasefdw.operator;

import static hbasefdw.page.Plans.accumulator;
import static hbasefdw.page.Plans.call;
import static hbasefdw.page.Plans.column;
import static hbasefdw.page.Plans.constant;
import static hbasefdw.page.Plans.groupBy;
import static hbasefdw.page.Plans.test;
import static hbasefdw.plan.Function.ADD;
import static hbasefdw.plan.Function.MULTIPLY;
import static hbasefdw.plan.Function.SUBTRACT;
import static hbasefdw.plan.Type.Kind.CHAR;
import static hbasefdw.plan.Type.Kind.FLOAT8;
import static hbasefdw.plan.Type.Kind.INT4;
import static hbasefdw.plan.Type.Kind.INT8;
import static hbasefdw.plan.Type.Kind.NUMERIC;
import static hbasefdw.plan.Type.Kind.TEXT;
import static hbasefdw.plan.Type.Kind.TIMESTAMPTZ;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.protobuf.InvalidProtocolBufferException;
import hbasefdw.page.Pages;
import hbasefdw.page.Plans;
import hbasefdw.plan.Accumulator;
import hbasefdw.plan.Aggregate;
import hbasefdw.plan.Expression;
import hbasefdw.plan.Function;
import hbasefdw.plan.Groups;
import hbasefdw.plan.Page;
import hbasefdw.plan.Plan;
import hbasefdw.plan.Type.Kind;
import hbasefdw.vector.Times;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

/**
 * The kernels that take a whole batch at once, against a row at a time. Each column changes its
 * character now and then, so that a page starts on one path and must move to another.
 */
class FastPathsTest {
  private static final Function[] COMPARISONS = {
    Function.LESS,
    Function.EQUAL,
    Function.LESS_OR_EQUAL,
    Function.GREATER,
    Function.NOT_EQUAL,
    Function.GREATER_OR_EQUAL
  };

  /** An expression, and its value in each row by other means. */
  private static final class Term {
    final Expression expression;
    final IntFunction<Object> value;

    Term(Expression expression, IntFunction<Object> value) {
      this.expression = expression;
      this.value = value;
    }

    Kind kind() {
      return expression.getType().getKind();
    }
  }

  /** Thrown by a term for a row that regions must hand back. */
  private static final class HandBack extends RuntimeException {
    private static final long serialVersionUID = 1;

    HandBack() {
      super(null, null, false, false);
    }
  }

  private final List<DecodedColumn> table = new ArrayList<>();
  private final List<Term> conditions = new ArrayList<>();
  private final List<Term> keys = new ArrayList<>();
  private final List<Term> summands = new ArrayList<>();
  private Random random;
  private int rowCount;
  private String zone;

  private void start(long seed, int rows) {
    Arrays.asList(table, conditions, keys, summands).forEach(List::clear);
    random = new Random(seed);
    rowCount = 1 + random.nextInt(rows);
    zone = "UTC";
    if (random.nextBoolean()) {
      long share = pick(2L, 20L, 50L, 95L);
      Term percent = addColumn(INT4, () -> () -> (long) random.nextInt(100));
      conditions.add(compare(percent, 0, share));
    }
  }

  @SafeVarargs
  private final <T> T pick(T... choices) {
    return choices[random.nextInt(choices.length)];
  }

  /** Takes a maker of makers of values. */
  private Term addColumn(Kind kind, Supplier<Supplier<Object>> characters) {
    List<Object> values = new ArrayList<>();
    while (values.size() < rowCount) {
      Supplier<Object> character = characters.get();
      int nullPercent = pick(0, 0, 0, 1, 1, 30, 100);
      int run = pick(1, DecodedPage.BATCH_ROWS, 1500, 2500, rowCount);
      for (int i = 0; i < run && values.size() < rowCount; i++) {
        values.add(random.nextInt(100) < nullPercent ? null : character.get());
      }
    }
    table.add(new DecodedColumn(kind, values, pick(1, 2, 8)));
    return new Term(column(table.size() - 1, kind), values::get);
  }

  /** Returns an integer from -2^bits to below 2^bits, and often one of those ends. */
  private BigInteger digits(int bits) {
    BigInteger magnitude =
        random.nextInt(4) == 0
            ? BigInteger.ONE.shiftLeft(bits).subtract(BigInteger.ONE)
            : new BigInteger(bits, random);
    return random.nextBoolean() ? magnitude : magnitude.not();
  }

  private Supplier<Object> numbers(Kind kind) {
    if (kind == FLOAT8) {
      return () -> pick(0.0, -0.0, 1.5, -1.5, Double.NaN, -1 / 0.0, 1 / 0.0, random.nextGaussian());
    } else if (kind == NUMERIC) {
      int bits = pick(2, 2, 10, 10, 30, 31, 32, 51, 53, 58, 61, 62, 63, 70);
      int scale = pick(0, 1, 2, 2, 2, 19);
      int scales = pick(1, 1, 1, 1, 3);
      return () -> new BigDecimal(digits(bits), scale + random.nextInt(scales));
    }
    int bits = kind == INT4 ? pick(2, 14, 15, 16, 29, 30, 31) : pick(2, 30, 31, 32, 53, 61, 62, 63);
    return () -> digits(bits).longValue();
  }

  private Term numberColumn(Kind kind) {
    return addColumn(kind, () -> numbers(kind));
  }

  private Term textColumn(Kind kind) {
    return addColumn(
        kind,
        () -> {
          String prefix = pick("", "", "", "1234567", String.format("%0300d", 1));
          int count = pick(1, 3, 3, 40, 1_000_000);
          return () -> prefix + random.nextInt(count) + pick("", "", "", " ", "x");
        });
  }

  /** Returns a column of values that are evenly apart, give or take an overflow. */
  private Term steppedColumn() {
    long step = pick(1L, 1L, 1L, 6L, Times.MICROS_PER_DAY, 1L << 58, 1L << 62, random.nextLong());
    long origin = pick(0L, -500L, Long.MAX_VALUE - 3000, Long.MIN_VALUE, random.nextLong());
    return addColumn(
        INT8,
        () -> {
          int count = pick(1, 2, 5, 5, 300, 100_000, 1 << 30);
          long[] next = {pick(0L, 0L, 0L, 7L, -70_000L)};
          long drift = pick(0L, 0L, 0L, 1L);
          return () -> {
            next[0] += drift;
            return origin + step * (next[0] + random.nextInt(count));
          };
        });
  }

  private static BigDecimal exact(Object number) {
    return number instanceof Long ? BigDecimal.valueOf((Long) number) : (BigDecimal) number;
  }

  private static int order(Object left, Object right) {
    return left instanceof Double
        ? Double.compare((Double) left + 0.0, (Double) right + 0.0)
        : exact(left).compareTo(exact(right));
  }

  private static Term strict(
      Expression expression, Term operand, java.util.function.Function<Object, Object> function) {
    return new Term(
        expression,
        row -> operand.value.apply(row) == null ? null : function.apply(operand.value.apply(row)));
  }

  /** The bits of the comparison's index, plus one, say if it holds for less, equal and greater. */
  private Term compare(Term operand, int comparison, Object bound) {
    IntPredicate holds = order -> (((comparison + 1) >> (Integer.signum(order) + 1)) & 1) == 1;
    Expression literal = constant(operand.kind(), bound);
    Function function = COMPARISONS[comparison];
    return comparison == 0 || random.nextBoolean()
        ? strict(
            test(function, operand.expression, literal),
            operand,
            value -> holds.test(order(value, bound)))
        : strict(
            test(function, literal, operand.expression),
            operand,
            value -> holds.test(order(bound, value)));
  }

  private Term arithmetic(Function operator, Term left, Term right) {
    return new Term(
        call(operator, left.kind(), left.expression, right.expression),
        row -> {
          BigDecimal a = exact(left.value.apply(row));
          BigDecimal b = exact(right.value.apply(row));
          if (a == null || b == null) {
            return null;
          }
          BigDecimal result =
              operator == MULTIPLY ? a.multiply(b) : operator == ADD ? a.add(b) : a.subtract(b);
          if (left.kind() == NUMERIC) {
            return result;
          }
          // The least bigint stands for an overflow.
          BigDecimal least = BigDecimal.valueOf(Long.MIN_VALUE);
          if (result.unscaledValue().bitLength() >= (left.kind() == INT4 ? 32 : 64)
              || result.compareTo(least) == 0
              || (operator != MULTIPLY && (a.compareTo(least) == 0 || b.compareTo(least) == 0))) {
            throw new HandBack();
          }
          return result.longValue();
        });
  }

  @Property(seed = "1", tries = 400, shrinking = ShrinkingMode.OFF)
  void comparesWithConstants(@ForAll long seed) throws InvalidProtocolBufferException {
    start(seed, 3000);
    Term operand = numberColumn(pick(INT4, INT8, FLOAT8, NUMERIC, NUMERIC));
    Object present = operand.value.apply(random.nextInt(rowCount));
    Object bound =
        present != null && random.nextBoolean() ? present : numbers(operand.kind()).get();
    conditions.add(compare(operand, random.nextInt(COMPARISONS.length), bound));
    keys.add(operand);
    check();
  }

  @Property(seed = "1", tries = 400, shrinking = ShrinkingMode.OFF)
  void calculatesAndSums(@ForAll long seed) throws InvalidProtocolBufferException {
    start(seed, 4000);
    Kind kind = pick(INT4, INT8, NUMERIC, NUMERIC, NUMERIC);
    Term first = numberColumn(kind);
    Object number = numbers(kind).get();
    Term literal = new Term(constant(kind, number), row -> number);
    Term second = numberColumn(kind == NUMERIC ? pick(INT4, NUMERIC) : kind);
    if (second.kind() != kind) {
      second = strict(call(Function.CAST, kind, second.expression), second, FastPathsTest::exact);
    }
    Term inner = arithmetic(pick(ADD, SUBTRACT, MULTIPLY), pick(first, literal), second);
    Term outer = arithmetic(pick(ADD, SUBTRACT, MULTIPLY), inner, pick(first, literal));
    for (int i = random.nextInt(4); i >= 0; i--) {
      summands.add(pick(first, inner, outer));
    }
    if (random.nextBoolean()) {
      keys.add(addColumn(INT4, () -> () -> (long) random.nextInt(pick(3, 500))));
    }
    check();
  }

  @Property(seed = "1", tries = 300, shrinking = ShrinkingMode.OFF)
  void groups(@ForAll long seed) throws InvalidProtocolBufferException {
    start(seed, seed % 8 == 0 ? 30_000 : 5000);
    for (int i = pick(1, 1, 2, 2, 2, 3, PackedKeys.MAX_KEYS + 1); i > 0; i--) {
      int choice = random.nextInt(7);
      keys.add(
          choice < 4
              ? steppedColumn()
              : choice < 6 ? textColumn(pick(TEXT, CHAR)) : numberColumn(pick(FLOAT8, NUMERIC)));
    }
    summands.add(numberColumn(INT4));
    check();
  }

  @Property(seed = "1", tries = 100, shrinking = ShrinkingMode.OFF)
  void testsEachCodeOnce(@ForAll long seed) throws InvalidProtocolBufferException {
    start(seed, 6000);
    Term text = textColumn(TEXT);
    Term endsInOne =
        strict(
            test(Function.LIKE, text.expression, constant(TEXT, "%1")),
            text,
            value -> ((String) value).endsWith("1"));
    Term isNull =
        new Term(test(Function.IS_NULL, text.expression), row -> text.value.apply(row) == null);
    Term isNullOrUnknown =
        new Term(
            test(Function.OR, isNull.expression, endsInOne.expression, Plans.unknown(Kind.BOOLEAN)),
            row -> {
              if (text.value.apply(row) != null && !(Boolean) endsInOne.value.apply(row)) {
                throw new HandBack();
              }
              return true;
            });
    conditions.add(pick(endsInOne, isNull, isNullOrUnknown));
    keys.add(text);
    keys.add(
        strict(
            call(Function.OCTET_LENGTH, INT4, text.expression),
            text,
            value -> (long) ((String) value).length()));
    check();
  }

  @Property(seed = "1", tries = 100, shrinking = ShrinkingMode.OFF)
  void truncatesRunsOfTime(@ForAll long seed) throws InvalidProtocolBufferException {
    start(seed, 4000);
    zone = pick("UTC", "America/New_York", "Australia/Lord_Howe");
    // A little before a change of offset in one of them.
    Instant epoch = Instant.parse("2000-01-01T00:00:00Z");
    Instant change = Instant.parse(pick("2024-03-09T00:00:00Z", "2024-10-04T00:00:00Z"));
    long[] now = {ChronoUnit.MICROS.between(epoch, change)};
    Term time =
        addColumn(
            TIMESTAMPTZ,
            () -> {
              long step = pick(60L, 60L, 600L, -60L, 3600L) * Times.MICROS_PER_SECOND;
              return () -> {
                now[0] += step;
                return now[0] - random.nextInt(2);
              };
            });
    String unit = pick("hour", "day", "month");
    keys.add(
        strict(
            call(Function.DATE_TRUNC, TIMESTAMPTZ, constant(TEXT, unit), time.expression),
            time,
            micros -> {
              Instant instant = epoch.plus((Long) micros, ChronoUnit.MICROS);
              return ChronoUnit.MICROS.between(epoch, truncate(unit, instant));
            }));
    check();
  }

  private Instant truncate(String unit, Instant instant) {
    ZonedDateTime local = instant.atZone(ZoneId.of(zone));
    if (unit.equals("hour")) {
      return local.toOffsetDateTime().truncatedTo(ChronoUnit.HOURS).toInstant();
    }
    int day = unit.equals("day") ? local.getDayOfMonth() : 1;
    return local.toLocalDate().withDayOfMonth(day).atStartOfDay(local.getZone()).toInstant();
  }

  private Plan plan() {
    Aggregate.Builder aggregate =
        groupBy(keys.stream().map(key -> key.expression).toArray(Expression[]::new))
            .addAccumulators(Accumulator.newBuilder().setKind(Accumulator.Kind.COUNT));
    for (Term summand : summands) {
      aggregate.addAccumulators(accumulator(Accumulator.Kind.EXACT_SUM, summand.expression));
    }
    return Plans.table(table.stream().map(column -> column.kind.name()).toArray(String[]::new))
        .addTimeZones(Plans.zone(zone))
        .addAllConditions(conditions.stream().map(c -> c.expression).collect(Collectors.toList()))
        .setAggregate(aggregate)
        .build();
  }

  private void check() throws InvalidProtocolBufferException {
    Plan plan = plan();
    int budget = pick(1, 20_000, 300_000, 1 << 24, 1 << 24);
    for (int start = 0; start < rowCount; ) {
      DecodedPage page = new DecodedPage(plan, table, budget);
      int end = page.read(start, rowCount);
      Map<List<Object>, List<Object>> expected = new HashMap<>();
      Set<Integer> handedBack = new TreeSet<>();
      for (int row = start; row < end; row++) {
        try {
          addRow(row, expected);
        } catch (HandBack e) {
          handedBack.add(row);
        }
      }
      assertEquals(new ArrayList<>(handedBack), page.handedBack);
      Map<List<Object>, List<Object>> actual = read(Page.parseFrom(page.finish()).getGroups());
      assertEquals(expected.size(), actual.size());
      expected.forEach((key, states) -> assertEquals(states, actual.get(key), key::toString));
      start = end;
    }
  }

  /** A group has its count of rows, and then a count and a sum for each summand. */
  private void addRow(int row, Map<List<Object>, List<Object>> groups) {
    if (!conditions.stream().allMatch(c -> Boolean.TRUE.equals(c.value.apply(row)))) {
      return;
    }
    List<Object> inputs = valuesOf(summands, row);
    List<Object> states = groups.computeIfAbsent(valuesOf(keys, row), key -> emptyStates());
    states.set(0, (Long) states.get(0) + 1);
    for (int i = 0; i < inputs.size(); i++) {
      BigDecimal input = exact(inputs.get(i));
      BigDecimal sum = (BigDecimal) states.get(2 * i + 2);
      if (input != null) {
        states.set(2 * i + 1, (Long) states.get(2 * i + 1) + 1);
        states.set(2 * i + 2, sum == null ? input : sum.add(input));
      }
    }
  }

  private List<Object> emptyStates() {
    List<Object> states = new ArrayList<>(Collections.singletonList(0L));
    summands.forEach(summand -> states.addAll(Arrays.asList(0L, null)));
    return states;
  }

  private static List<Object> valuesOf(List<Term> terms, int row) {
    return terms.stream().map(term -> term.value.apply(row)).collect(Collectors.toList());
  }

  private Map<List<Object>, List<Object>> read(Groups groups) {
    List<List<?>> vectors = new ArrayList<>();
    for (int i = 0; i < keys.size(); i++) {
      vectors.add(Pages.read(keys.get(i).kind(), groups.getKeys(i)));
    }
    groups
        .getStatesList()
        .forEach(
            state -> {
              vectors.add(state.getCountsList());
              state.getValuesList().forEach(sums -> vectors.add(Pages.read(NUMERIC, sums)));
            });
    Map<List<Object>, List<Object>> result = new HashMap<>();
    for (int group = 0; group < groups.getCount(); group++) {
      List<Object> values = new ArrayList<>();
      for (List<?> vector : vectors) {
        assertEquals(groups.getCount(), vector.size());
        values.add(vector.get(group));
      }
      result.put(values.subList(0, keys.size()), values.subList(keys.size(), values.size()));
    }
    assertEquals(groups.getCount(), result.size(), "a group came twice");
    return result;
  }
}
