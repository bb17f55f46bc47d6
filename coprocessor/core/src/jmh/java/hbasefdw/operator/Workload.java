package hbasefdw.operator;

import static hbasefdw.page.Plans.accumulator;
import static hbasefdw.page.Plans.call;
import static hbasefdw.page.Plans.constant;
import static hbasefdw.page.Plans.groupBy;
import static hbasefdw.page.Plans.test;
import static hbasefdw.plan.Type.Kind.DATE;
import static hbasefdw.plan.Type.Kind.FLOAT8;
import static hbasefdw.plan.Type.Kind.INT4;
import static hbasefdw.plan.Type.Kind.INT8;
import static hbasefdw.plan.Type.Kind.NUMERIC;
import static hbasefdw.plan.Type.Kind.TEXT;
import static hbasefdw.plan.Type.Kind.TIMESTAMPTZ;

import hbasefdw.page.Plans;
import hbasefdw.plan.Accumulator;
import hbasefdw.plan.Aggregate;
import hbasefdw.plan.Encoding;
import hbasefdw.plan.Expression;
import hbasefdw.plan.Function;
import hbasefdw.plan.Plan;
import hbasefdw.plan.Type.Kind;
import hbasefdw.vector.Times;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;

/** A scan of {@code make bench}: its plan, and one region's worth of the columns that it names. */
final class Workload {
  static final int ROWS = 500_000;

  private static final int CUSTOMERS = 200_000;
  private static final int ROWS_PER_SHOP = 40_000;

  final Plan plan;
  final List<List<Object>> columns = new ArrayList<>();

  private final Random random = new Random(1);
  private final List<String> types = new ArrayList<>();
  private final List<Expression> conditions = new ArrayList<>();

  Workload(String query) {
    Aggregate.Builder aggregate = aggregate(query);
    plan =
        Plans.table(Encoding.ENCODING_BINARY, types.toArray(new String[0]))
            .addTimeZones(Plans.zone("UTC"))
            .addAllConditions(conditions)
            .setAggregate(aggregate)
            .build();
  }

  Kind kindOf(int column) {
    return plan.getMapping().getColumns(column).getType().getKind();
  }

  private Aggregate.Builder aggregate(String query) {
    switch (query) {
      case "count":
        return sums(groupBy(), true);
      case "by_status":
        Expression discount = column("float8", 4, row -> random.nextInt(33) / 64.0);
        where(discount, Function.LESS, constant(FLOAT8, 0.2));
        return sums(groupBy(status()), true, price(), quantity());
      case "by_month":
        Expression revenue = times(price(), call(Function.CAST, NUMERIC, quantity()));
        return sums(groupBy(month(), status()), true, revenue);
      case "top_customers":
        return sums(groupBy(customer()), false, price());
      case "distinct_customers":
        return groupBy(choice(25, "US US US DE DE FR GB JP CN BR IN ES"), customer());
      case "tpch_q1":
        return pricingSummary();
      case "tpch_q6":
        return revenueChange();
      default:
        throw new IllegalArgumentException("there is no query " + query);
    }
  }

  private Aggregate.Builder pricingSummary() {
    where(shipDate(), Function.LESS_OR_EQUAL, date("1998-09-02"));
    Expression price = cents(90_000, 10_000_000, 1);
    Expression discount = cents(0, 10, 1);
    Expression net = times(price, call(Function.SUBTRACT, NUMERIC, number("1"), discount));
    Expression gross = times(net, call(Function.ADD, NUMERIC, number("1"), cents(0, 8, 1)));
    Aggregate.Builder keys = groupBy(choice(0, "A N N R"), choice(0, "F O"));
    return sums(keys, true, cents(1, 50, 100), price, net, gross, discount);
  }

  private Aggregate.Builder revenueChange() {
    Expression shipDate = shipDate();
    Expression discount = cents(0, 10, 1);
    where(shipDate, Function.GREATER_OR_EQUAL, date("1994-01-01"));
    where(shipDate, Function.LESS, date("1995-01-01"));
    where(discount, Function.GREATER_OR_EQUAL, number("0.05"));
    where(discount, Function.LESS_OR_EQUAL, number("0.07"));
    where(cents(1, 50, 100), Function.LESS, number("24"));
    return sums(groupBy(), false, times(cents(90_000, 10_000_000, 1), discount));
  }

  private void where(Expression left, Function comparison, Expression right) {
    conditions.add(test(comparison, left, right));
  }

  private static Aggregate.Builder sums(
      Aggregate.Builder aggregate, boolean counts, Expression... arguments) {
    if (counts) {
      aggregate.addAccumulators(Accumulator.newBuilder().setKind(Accumulator.Kind.COUNT));
    }
    for (Expression argument : arguments) {
      aggregate.addAccumulators(accumulator(Accumulator.Kind.EXACT_SUM, argument));
    }
    return aggregate;
  }

  private static Expression times(Expression left, Expression right) {
    return call(Function.MULTIPLY, NUMERIC, left, right);
  }

  private static Expression number(String digits) {
    return constant(NUMERIC, new BigDecimal(digits));
  }

  private static long day(String date) {
    return Times.toDay(LocalDate.parse(date));
  }

  private static Expression date(String date) {
    return constant(DATE, day(date));
  }

  private Expression status() {
    return choice(100, "new paid paid shipped shipped shipped returned");
  }

  private Expression price() {
    return column("numeric(12,2)", 100, row -> BigDecimal.valueOf(random.nextInt(50_000), 2));
  }

  private Expression quantity() {
    return column(INT4.name(), 100, row -> random.nextInt(12) - 2L);
  }

  private Expression customer() {
    return column(INT8.name(), 50, row -> 1L + random.nextInt(CUSTOMERS));
  }

  /** Each shop's orders are in order of time, over three years. */
  private Expression month() {
    long start = day("2023-01-01") * Times.MICROS_PER_DAY;
    long step = 1096 * Times.MICROS_PER_DAY / ROWS_PER_SHOP / 1000 * 1000;
    Expression time = column(TIMESTAMPTZ.name(), 0, row -> start + row % ROWS_PER_SHOP * step);
    return call(Function.DATE_TRUNC, TIMESTAMPTZ, constant(TEXT, "month"), time);
  }

  private Expression shipDate() {
    long first = day("1992-01-01");
    return column(DATE.name(), 0, row -> first + random.nextInt(2500));
  }

  private Expression cents(int least, int most, long unit) {
    return column(
        "numeric(15,2)",
        0,
        row -> BigDecimal.valueOf(unit * (least + random.nextInt(most - least + 1)), 2));
  }

  private Expression choice(int rowsPerNull, String words) {
    String[] choices = words.split(" ", -1);
    return column(TEXT.name(), rowsPerNull, row -> choices[random.nextInt(choices.length)]);
  }

  private Expression column(String type, int rowsPerNull, IntFunction<Object> value) {
    List<Object> values = new ArrayList<>();
    for (int row = 0; row < ROWS; row++) {
      values.add(rowsPerNull > 0 && random.nextInt(rowsPerNull) == 0 ? null : value.apply(row));
    }
    columns.add(values);
    types.add(type);
    return Plans.column(types.size() - 1, Plans.type(type).getKind());
  }
}
