package hbasefdw.expression;

import static hbasefdw.page.Pages.HANDED_BACK;
import static org.junit.jupiter.api.Assertions.assertEquals;

import hbasefdw.page.Literals;
import hbasefdw.page.Pages;
import hbasefdw.page.Plans;
import hbasefdw.plan.Expression;
import hbasefdw.plan.Function;
import hbasefdw.plan.Plan;
import hbasefdw.plan.Type;
import hbasefdw.plan.Type.Kind;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;

/** Compares with answers that postgres-answers.sql got from PostgreSQL. */
class PostgresAnswersTest {
  @ParameterizedTest
  @CsvFileSource(resources = "/postgres-answers.csv")
  void givesTheSameValueOrHandsBackAnError(
      Function function,
      String zone,
      String from,
      String to,
      String left,
      String right,
      String answer) {
    Plan.Builder table = Plans.table(from, from).addTimeZones(Plans.zone(zone));
    Type result = Plans.type(to);
    Expression first = Plans.column(0, Plans.type(from).getKind());
    Expression second = Plans.column(1, Plans.type(from).getKind());
    Expression call;
    if (function == Function.DATE_TRUNC) {
      call = Plans.call(function, result, Plans.constant(Kind.TEXT, right), first);
    } else if (right == null) {
      call = Plans.call(function, result, first);
    } else {
      call = Plans.call(function, result, first, second);
    }
    assertEquals(
        answer.equals("error") ? HANDED_BACK : Literals.parse(result.getKind(), answer),
        Pages.evaluate(table, call, Pages.row("k", left, right)));
  }
}
