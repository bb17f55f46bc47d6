package hbasefdw.expression;

import static hbasefdw.page.Pages.HANDED_BACK;
import static hbasefdw.page.Pages.evaluate;
import static hbasefdw.page.Pages.row;
import static hbasefdw.page.Plans.call;
import static hbasefdw.page.Plans.column;
import static hbasefdw.page.Plans.constant;
import static hbasefdw.page.Plans.table;
import static hbasefdw.page.Plans.test;
import static hbasefdw.page.Plans.unknown;
import static hbasefdw.plan.Type.Kind.BOOLEAN;
import static hbasefdw.plan.Type.Kind.BYTEA;
import static hbasefdw.plan.Type.Kind.DATE;
import static hbasefdw.plan.Type.Kind.INT8;
import static hbasefdw.plan.Type.Kind.NUMERIC;
import static hbasefdw.plan.Type.Kind.TEXT;
import static hbasefdw.plan.Type.Kind.TIMESTAMP;
import static hbasefdw.plan.Type.Kind.TIMESTAMPTZ;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import com.google.protobuf.ByteString;
import hbasefdw.page.Literals;
import hbasefdw.page.Plans;
import hbasefdw.plan.Expression;
import hbasefdw.plan.Function;
import hbasefdw.plan.Type.Kind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDateTime;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FunctionsTest {
  private static final Expression TRUE = constant(BOOLEAN, 1L);
  private static final Expression FALSE = constant(BOOLEAN, 0L);
  private static final Expression NULL = constant(BOOLEAN, (Object) null);

  private static Object valueOf(Expression expression) {
    return evaluate(table().addTimeZones(Plans.zone("Asia/Tokyo")), expression, row("k"));
  }

  private static Object apply(
      Function function, Kind result, Kind kind, Object left, Object right) {
    return evaluate(
        table(kind.name(), kind.name()),
        call(function, result, column(0, kind), column(1, kind)),
        row("k", left, right));
  }

  private static void assertOrder(int order, Kind kind, Object left, Object right) {
    assertEquals(order == 0 ? 1L : 0L, apply(Function.EQUAL, BOOLEAN, kind, left, right));
    assertEquals(order != 0 ? 1L : 0L, apply(Function.NOT_EQUAL, BOOLEAN, kind, left, right));
    assertEquals(order < 0 ? 1L : 0L, apply(Function.LESS, BOOLEAN, kind, left, right));
    assertEquals(order <= 0 ? 1L : 0L, apply(Function.LESS_OR_EQUAL, BOOLEAN, kind, left, right));
    assertEquals(order > 0 ? 1L : 0L, apply(Function.GREATER, BOOLEAN, kind, left, right));
    assertEquals(
        order >= 0 ? 1L : 0L, apply(Function.GREATER_OR_EQUAL, BOOLEAN, kind, left, right));
  }

  @Property
  void anIntegerIsItsWordAndItsBit(@ForAll long value) {
    long word = (Long) valueOf(call(Function.BIT_SET_WORD, INT8, constant(INT8, value)));
    long bit = (Long) valueOf(call(Function.BIT_SET_BIT, INT8, constant(INT8, value)));
    assertEquals(Math.floorDiv(value, 64L), word);
    assertEquals(BigInteger.valueOf(2).pow((int) Math.floorMod(value, 64L)).longValue(), bit);
  }

  @Provide
  Arbitrary<BigInteger> integers() {
    return Combinators.combine(
            Arbitraries.integers().between(0, 70),
            Arbitraries.integers().between(-3, 3),
            Arbitraries.of(-1, 1))
        .as(
            (bits, step, sign) ->
                BigInteger.valueOf(sign).shiftLeft(bits).add(BigInteger.valueOf(step)));
  }

  @Provide
  Arbitrary<BigDecimal> numerics() {
    return Combinators.combine(integers(), Arbitraries.of(0, 0, 1, 2, 9, 18, 19, 30))
        .as(BigDecimal::new);
  }

  @Property(seed = "1", tries = 2000)
  void numericsAgreeWithBigDecimal(
      @ForAll("numerics") BigDecimal left, @ForAll("numerics") BigDecimal right) {
    assertEquals(left.add(right), apply(Function.ADD, NUMERIC, NUMERIC, left, right));
    assertEquals(left.subtract(right), apply(Function.SUBTRACT, NUMERIC, NUMERIC, left, right));
    assertEquals(left.multiply(right), apply(Function.MULTIPLY, NUMERIC, NUMERIC, left, right));
    assertEquals(
        right.signum() == 0
            ? HANDED_BACK
            : left.remainder(right).setScale(Math.max(left.scale(), right.scale())),
        apply(Function.MODULO, NUMERIC, NUMERIC, left, right));
    assertEquals(left.negate(), valueOf(call(Function.NEGATE, NUMERIC, constant(NUMERIC, left))));
    assertOrder(left.compareTo(right), NUMERIC, left, right);
  }

  @Property(seed = "2", tries = 2000)
  void bigintsAreExactOrHandedBack(
      @ForAll("integers") BigInteger first, @ForAll("integers") BigInteger second) {
    BigInteger left = BigInteger.valueOf(first.longValue());
    BigInteger right = BigInteger.valueOf(second.longValue());
    assertBigint(left.add(right), Function.ADD, left, right);
    assertBigint(left.subtract(right), Function.SUBTRACT, left, right);
    assertBigint(left.multiply(right), Function.MULTIPLY, left, right);
    if (right.signum() != 0) {
      assertBigint(left.divide(right), Function.DIVIDE, left, right);
      assertBigint(left.remainder(right), Function.MODULO, left, right);
    }
    assertOrder(left.compareTo(right), INT8, left, right);
  }

  /** Only the least bigint may be handed back needlessly. */
  private static void assertBigint(
      BigInteger exact, Function function, BigInteger left, BigInteger right) {
    Object actual = apply(function, INT8, INT8, left, right);
    boolean touchesLeast = left.abs().max(right.abs()).max(exact.abs()).bitLength() == 64;
    if (!touchesLeast || !actual.equals(HANDED_BACK)) {
      assertEquals(exact.bitLength() < 64 ? exact.longValue() : HANDED_BACK, actual);
    }
  }

  @Provide
  Arbitrary<String> texts() {
    return Arbitraries.of("a", "b", "aaaaaaa", " ", "\n", "é", "～", "😀", "%", "_", "\\")
        .list()
        .ofMaxSize(5)
        .map(parts -> String.join("", parts));
  }

  @Property(seed = "3")
  void textComparesAsBytes(
      @ForAll("texts") String prefix, @ForAll("texts") String left, @ForAll("texts") String right) {
    assertOrder(byteOrder(left, right), TEXT, prefix + left, prefix + right);
    assertOrder(
        byteOrder(left.replaceAll(" +\\z", ""), right.replaceAll(" +\\z", "")),
        Kind.CHAR,
        left,
        right);
  }

  private static int byteOrder(String left, String right) {
    return ByteString.unsignedLexicographicalComparator()
        .compare(ByteString.copyFromUtf8(left), ByteString.copyFromUtf8(right));
  }

  @ParameterizedTest
  @CsvSource({"-0, 0, 0", "NaN, NaN, 0", "NaN, Infinity, 1", "-Infinity, -1e308, -1", "-2, -1, -1"})
  void ordersFloatsAsPostgresDoes(String left, String right, int order) {
    assertOrder(order, Kind.FLOAT8, left, right);
  }

  @Provide
  Arbitrary<List<String>> patterns() {
    return Arbitraries.of("%", "%", "%", "_", "_", "a", "é", "\\a", "\\%", "\\_", "\\\\")
        .list()
        .ofMaxSize(6);
  }

  @Property(seed = "4", tries = 10_000)
  void likeAgreesWithARegularExpression(
      @ForAll("texts") String text, @ForAll("patterns") List<String> pattern) {
    String regex =
        pattern.stream()
            .map(
                part ->
                    part.equals("%")
                        ? ".*"
                        : part.equals("_") ? "." : Pattern.quote(part.substring(part.length() - 1)))
            .collect(Collectors.joining());
    assertEquals(
        Pattern.compile(regex, Pattern.DOTALL).matcher(text).matches() ? 1L : 0L,
        apply(Function.LIKE, BOOLEAN, TEXT, text, String.join("", pattern)));
  }

  @Test
  void likeTakesBytesOfByteaAndHandsBackALoneEscape() {
    assertEquals(1L, apply(Function.LIKE, BOOLEAN, BYTEA, "é", "__"));
    assertEquals(HANDED_BACK, apply(Function.LIKE, BOOLEAN, TEXT, "ab", "a\\"));
  }

  @Test
  void logicHasThreeValues() {
    assertEquals(0L, valueOf(test(Function.AND, NULL, FALSE)));
    assertNull(valueOf(test(Function.AND, NULL, TRUE)));
    assertEquals(1L, valueOf(test(Function.AND, TRUE, TRUE)));
    assertEquals(1L, valueOf(test(Function.OR, FALSE, NULL, TRUE)));
    assertNull(valueOf(test(Function.OR, NULL, FALSE)));
    assertEquals(0L, valueOf(test(Function.OR, FALSE, FALSE)));
    assertNull(valueOf(test(Function.NOT, NULL)));
    assertEquals(0L, valueOf(test(Function.NOT, TRUE)));
    assertEquals(1L, valueOf(test(Function.IS_NULL, NULL)));
  }

  @Test
  void onlyWhatIsReachedCanFail() {
    Expression failure = unknown(BOOLEAN);
    assertEquals(0L, valueOf(test(Function.AND, FALSE, failure)));
    assertEquals(1L, valueOf(test(Function.OR, TRUE, failure)));
    assertEquals(1L, valueOf(test(Function.COALESCE, NULL, TRUE, failure)));
    assertEquals(0L, valueOf(test(Function.CASE, NULL, failure, TRUE, FALSE, failure)));
    assertEquals(HANDED_BACK, valueOf(test(Function.AND, NULL, failure, FALSE)));
    assertEquals(HANDED_BACK, valueOf(test(Function.CASE, FALSE, TRUE, failure)));
    assertEquals(HANDED_BACK, valueOf(test(Function.EQUAL, NULL, failure)));
  }

  @Test
  void inIsEqualsAny() {
    Expression missing = constant(INT8, (Object) null);
    assertEquals(
        1L, valueOf(test(Function.IN, constant(INT8, 2L), constant(Kind.INT4, 9L, null, -1L, 2L))));
    assertEquals(0L, valueOf(test(Function.IN, constant(TEXT, "b"), constant(TEXT, "c", "a"))));
    assertNull(valueOf(test(Function.IN, constant(INT8, 3L), constant(INT8, 1L, null))));
    assertNull(valueOf(test(Function.IN, missing, constant(INT8, 1L))));
    assertEquals(0L, valueOf(test(Function.IN, missing, constant(INT8))));
    assertEquals(HANDED_BACK, valueOf(test(Function.IN, missing, unknown(INT8))));
    assertEquals(
        1L,
        valueOf(
            test(
                Function.IN,
                constant(NUMERIC, BigDecimal.ONE),
                constant(NUMERIC, new BigDecimal("1.00")))));
  }

  @Test
  void handsBackNumericsWithTooManyDigits() {
    BigDecimal wide = BigDecimal.TEN.pow(150);
    assertEquals(HANDED_BACK, apply(Function.MULTIPLY, NUMERIC, NUMERIC, wide, wide));
    assertEquals(HANDED_BACK, valueOf(constant(NUMERIC, BigDecimal.TEN.pow(5000))));
  }

  @Test
  void keepsInfinitiesAndHandsBackTimesOutsideTheZoneTable() {
    Expression day = constant(TEXT, "day");
    Expression infinity = constant(TIMESTAMPTZ, Long.MAX_VALUE);
    assertEquals(Long.MAX_VALUE, valueOf(call(Function.DATE_TRUNC, TIMESTAMPTZ, day, infinity)));
    assertEquals((long) Integer.MAX_VALUE, valueOf(call(Function.CAST, DATE, infinity)));
    assertEquals(
        Long.MIN_VALUE,
        valueOf(call(Function.CAST, TIMESTAMP, constant(DATE, (long) Integer.MIN_VALUE))));
    assertEquals(
        HANDED_BACK, valueOf(call(Function.CAST, TIMESTAMP, constant(DATE, 200_000_000L))));
    assertEquals(HANDED_BACK, valueOf(call(Function.CAST, DATE, constant(TIMESTAMPTZ, -1L))));
    // The instant is in the table, but the start of its day is not.
    assertEquals(
        HANDED_BACK,
        valueOf(call(Function.DATE_TRUNC, TIMESTAMPTZ, day, constant(TIMESTAMPTZ, 0L))));
  }

  /** Years are astronomical: PostgreSQL shows -99 as 100 BC. */
  @ParameterizedTest
  @CsvSource({
    "decade, -1, -10",
    "decade, 0, 0",
    "century, 0, -99",
    "century, -100, -199",
    "millennium, -5, -999"
  })
  void truncatesYearsBeforeOurEra(String unit, int year, int firstYear) {
    Expression time = constant(TIMESTAMP, Literals.micros(LocalDateTime.of(year, 6, 1, 1, 1)));
    assertEquals(
        Literals.micros(LocalDateTime.of(firstYear, 1, 1, 0, 0)),
        valueOf(call(Function.DATE_TRUNC, TIMESTAMP, constant(TEXT, unit), time)));
  }
}
