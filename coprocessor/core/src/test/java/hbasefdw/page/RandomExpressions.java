package hbasefdw.page;

import static hbasefdw.plan.Type.Kind.BOOLEAN;

import hbasefdw.plan.Column;
import hbasefdw.plan.Expression;
import hbasefdw.plan.Function;
import hbasefdw.plan.Type;
import hbasefdw.plan.Type.Kind;
import hbasefdw.plan.UidVerdicts;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/** Expressions that are mostly well typed, on values at the edges of their types. */
@SuppressWarnings("LiteEnumValueOf") // The table names its types; nothing is stored.
final class RandomExpressions {
  private static final String INTEGERS = "INT2|INT4|INT8";
  private static final String NUMBERS = INTEGERS + "|FLOAT4|FLOAT8|NUMERIC";
  private static final String STAMPS = "TIMESTAMP|TIMESTAMPTZ";
  private static final String TIMES = "DATE|" + STAMPS;
  private static final String ANY =
      NUMBERS + "|" + TIMES + "|BOOLEAN|TEXT|CHAR|BYTEA|UUID|INTERVAL|TIME|ENUM";

  /** Functions, their result and their arguments. = is the last kind that was one of several. */
  private static final String[] SIGNATURES = {
    "EQUAL|NOT_EQUAL|LESS|LESS_OR_EQUAL|GREATER|GREATER_OR_EQUAL BOOLEAN " + ANY + " =",
    "IN BOOLEAN " + ANY + " list",
    "IS_NULL BOOLEAN " + ANY,
    "AND|OR BOOLEAN BOOLEAN BOOLEAN",
    "NOT BOOLEAN BOOLEAN",
    "UID_VERDICT BOOLEAN INT8",
    "LIKE|STARTS_WITH BOOLEAN TEXT TEXT",
    "CASE " + ANY + " BOOLEAN = =",
    "COALESCE|GREATEST|LEAST " + ANY + " = =",
    "ADD|SUBTRACT|MULTIPLY|DIVIDE " + NUMBERS + " = =",
    "MODULO " + INTEGERS + "|NUMERIC = =",
    "NEGATE|ABS " + NUMBERS + " =",
    "ADD|SUBTRACT " + STAMPS + "|INTERVAL = INTERVAL",
    "ADD|SUBTRACT DATE DATE INT4",
    "SUBTRACT INT4 DATE DATE",
    "SUBTRACT INTERVAL " + STAMPS + " =",
    "MULTIPLY|DIVIDE INTERVAL INTERVAL FLOAT8",
    "CAST " + NUMBERS + " " + NUMBERS + "|TEXT",
    "CAST TEXT|CHAR " + INTEGERS + "|NUMERIC|BOOLEAN|UUID|TEXT|CHAR",
    "CAST " + TIMES + " " + TIMES,
    "DATE_TRUNC " + STAMPS + " unit =",
    "EXTRACT NUMERIC|FLOAT8 unit " + TIMES + "|INTERVAL",
    "AT_TIME_ZONE TIMESTAMP TIMESTAMPTZ unit",
    "AT_TIME_ZONE TIMESTAMPTZ TIMESTAMP unit",
    "DATE_BIN " + STAMPS + " INTERVAL = =",
    "TO_TIMESTAMP TIMESTAMPTZ FLOAT8",
    "ROUND|TRUNC|FLOOR|CEIL|SIGN NUMERIC|FLOAT8 =",
    "ROUND|TRUNC NUMERIC NUMERIC INT4",
    "DIV|FLOOR_DIVIDE NUMERIC NUMERIC NUMERIC",
    "WIDTH_BUCKET INT4 NUMERIC|FLOAT8 = = INT4",
    "BIT_SET_WORD|BIT_SET_BIT INT8 " + INTEGERS,
    "LOWER|UPPER|BTRIM TEXT TEXT",
    "BTRIM|LTRIM|RTRIM|CONCATENATE TEXT TEXT TEXT",
    "LENGTH|OCTET_LENGTH INT4 TEXT|CHAR",
    "STRPOS INT4 TEXT TEXT",
    "SUBSTR|LEFT|RIGHT TEXT TEXT INT4",
    "SUBSTR TEXT TEXT INT4 INT4",
    "SPLIT_PART TEXT TEXT TEXT INT4",
    "REPLACE TEXT TEXT TEXT TEXT",
  };

  private static final String UNITS =
      "microseconds|milliseconds|second|minute|hour|day|week|month|quarter|year|decade|century"
          + "|millennium|epoch|dow|isodow|doy|isoyear|julian|timezone";

  /** Each is some type's spelling, or nearly. */
  static final String TEXTS =
      "|0|1|-7|1.5|t|a|aa| a |é東|%_\\|%a%a%|1e30|1e-400|1e2147483647|NaN|-Infinity|32767"
          + "|-2147483648|9223372036854775807|-9223372036854775808|0.000000000000000000001"
          + "|99999999999999999999999999999999999999|2024-03-10|0001-01-01|9999-12-31 23:59:59.999999"
          + "|2024-03-31 02:30:00+01|infinity|24:00:00|1 year 2 mons -3 days 04:05:06"
          + "|2147483647 days|123e4567-e89b-12d3-a456-426614174000";

  private static final double[] FLOATS = {
    0, -0.0, 1, -2.5, 1e-45, 1e18, 1e308, Double.MIN_VALUE, Double.NaN, Double.NEGATIVE_INFINITY
  };

  private static final Map<String, String[]> CHOICES = new HashMap<>();

  private final Random random;
  private final List<Column> columns;

  RandomExpressions(Random random, List<Column> columns) {
    this.random = random;
    this.columns = columns;
  }

  static String pick(Random random, String choices) {
    String[] each = CHOICES.computeIfAbsent(choices, text -> text.split("\\|", -1));
    return each[random.nextInt(each.length)];
  }

  Kind anyKind() {
    return Kind.valueOf(pick(random, ANY));
  }

  Expression of(Kind kind, int depth) {
    List<String[]> fitting = new ArrayList<>();
    for (int i = 0; depth > 0 && i < SIGNATURES.length; i++) {
      String[] signature = SIGNATURES[i].split(" ", -1);
      if (("|" + signature[1] + "|").contains("|" + kind.name() + "|")) {
        fitting.add(signature);
      }
    }
    return fitting.isEmpty() || random.nextInt(5) == 0
        ? leaf(kind)
        : call(kind, fitting.get(random.nextInt(fitting.size())), depth);
  }

  private Expression call(Kind kind, String[] signature, int depth) {
    List<Expression> arguments = new ArrayList<>();
    Kind chosen = kind;
    for (String argument : Arrays.asList(signature).subList(2, signature.length)) {
      if (argument.equals("unit")) {
        arguments.add(Plans.constant(Kind.TEXT, pick(random, UNITS)));
      } else if (argument.equals("list")) {
        arguments.add(constant(chosen, random.nextInt(12)));
      } else {
        Kind own = argument.equals("=") ? chosen : Kind.valueOf(pick(random, argument));
        chosen = argument.contains("|") ? own : chosen;
        arguments.add(of(random.nextInt(200) == 0 ? anyKind() : own, depth - 1));
      }
    }
    Function function = Function.valueOf(pick(random, signature[0]));
    Type type = function == Function.CAST ? withModifier(kind) : Plans.type(kind);
    Expression.Builder call =
        Plans.call(function, type, arguments.toArray(new Expression[0])).toBuilder();
    if (function == Function.UID_VERDICT) {
      call.setCall(call.getCall().toBuilder().setVerdicts(verdicts()));
    }
    return call.build();
  }

  UidVerdicts.Builder verdicts() {
    return UidVerdicts.newBuilder()
        .addBounds(random.nextInt(4))
        .addVerdictsValue(random.nextInt(4))
        .addVerdictsValue(random.nextInt(4))
        .setIfMissingValue(random.nextInt(4));
  }

  private Type withModifier(Kind kind) {
    Type.Builder type = Plans.type(kind).toBuilder();
    if (random.nextBoolean() && kind == Kind.NUMERIC) {
      type.setPrecision(1 + random.nextInt(1000)).setScale((int) (number(Integer.SIZE) % 1000));
    } else if (random.nextBoolean() && (kind == Kind.TEXT || kind == Kind.CHAR)) {
      type.setPrecision(1 + random.nextInt(1 << random.nextInt(24)));
    }
    return type.build();
  }

  private Expression leaf(Kind kind) {
    int[] fitting =
        IntStream.range(0, columns.size())
            .filter(i -> columns.get(i).getType().getKind() == kind)
            .toArray();
    if (fitting.length > 0 && random.nextInt(3) > 0) {
      return Plans.column(fitting[random.nextInt(fitting.length)], kind);
    }
    return random.nextInt(50) == 0 ? Plans.unknown(kind) : constant(kind, 1);
  }

  private Expression constant(Kind kind, int count) {
    Object[] values = new Object[count];
    Arrays.setAll(values, i -> random.nextInt(20) == 0 ? null : value(kind));
    Expression.Builder constant = Plans.constant(kind, values).toBuilder();
    if (kind == Kind.INTERVAL && count > 0) {
      constant.setConstant(
          constant.getConstant().toBuilder()
              .setMonths(0, (int) number(Integer.SIZE))
              .setDays(0, (int) number(Integer.SIZE)));
    }
    return constant.build();
  }

  private Object value(Kind kind) {
    switch (kind) {
      case FLOAT4:
        return (double) (float) FLOATS[random.nextInt(FLOATS.length)];
      case FLOAT8:
        return FLOATS[random.nextInt(FLOATS.length)];
      case NUMERIC:
        return new BigDecimal(
            BigInteger.valueOf(number(Long.SIZE)).pow(1 + random.nextInt(3)),
            random.nextInt(1 << random.nextInt(10)));
      case TEXT:
      case CHAR:
      case BYTEA:
        int copies = random.nextInt(30) == 0 ? 1000 : 1;
        return String.join("", Collections.nCopies(copies, pick(random, TEXTS)));
      case UUID:
        return "0123456789abcdef";
      default:
        return integer(kind);
    }
  }

  private long integer(Kind kind) {
    switch (kind) {
      case INT2:
        return number(Short.SIZE);
      case INT4:
        return number(Integer.SIZE);
      case DATE:
        return random.nextInt(8) == 0 ? Integer.MAX_VALUE : number(22);
      case TIMESTAMP:
      case TIMESTAMPTZ:
        return random.nextInt(8) == 0 ? Long.MIN_VALUE : number(58);
      case INT8:
      case INTERVAL:
        return number(Long.SIZE);
      default:
        return kind == BOOLEAN ? random.nextInt(2) : random.nextInt(1000);
    }
  }

  /** Small, extreme, or of any magnitude. */
  long number(int bits) {
    long extreme = random.nextBoolean() ? Long.MIN_VALUE : Long.MAX_VALUE;
    long number = random.nextInt(3) == 0 ? extreme : random.nextLong() >> random.nextInt(bits);
    return random.nextBoolean() ? random.nextInt(7) - 2 : number >> (Long.SIZE - bits);
  }
}
