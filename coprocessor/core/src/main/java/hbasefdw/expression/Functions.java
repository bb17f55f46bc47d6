package hbasefdw.expression;

import hbasefdw.plan.Function;
import hbasefdw.vector.InvalidPlanException;
import hbasefdw.vector.Kernel;
import java.math.RoundingMode;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.IntPredicate;

/** Every function that regions evaluate. A new one is a kernel and a line here. */
final class Functions {
  /** Checks a call's types, and makes what evaluates it. */
  @FunctionalInterface
  private interface Factory<T> {
    T bind(CallSite site);
  }

  private static final Map<Function, Factory<Evaluator>> TABLE = new EnumMap<>(Function.class);

  static {
    comparison(Function.EQUAL, order -> order == 0);
    comparison(Function.NOT_EQUAL, order -> order != 0);
    comparison(Function.LESS, order -> order < 0);
    comparison(Function.LESS_OR_EQUAL, order -> order <= 0);
    comparison(Function.GREATER, order -> order > 0);
    comparison(Function.GREATER_OR_EQUAL, order -> order >= 0);
    strict(Function.NOT, 1, Predicates::not);
    strict(Function.LIKE, 2, Like::kernel);
    strict(Function.ADD, 2, Arithmetic::kernel);
    strict(Function.SUBTRACT, 2, Arithmetic::kernel);
    strict(Function.MULTIPLY, 2, Arithmetic::kernel);
    strict(Function.DIVIDE, 2, Arithmetic::kernel);
    strict(Function.MODULO, 2, Arithmetic::kernel);
    strict(Function.NEGATE, 1, Signs::negation);
    strict(Function.CAST, 1, Casts::kernel);

    strict(Function.DATE_TRUNC, 2, 3, DateTrunc::kernel);
    strict(Function.EXTRACT, 2, Extract::kernel);
    strict(Function.AT_TIME_ZONE, 2, TimeCasts::atTimeZone);
    strict(Function.DATE_BIN, 3, TimeArithmetic::dateBin);
    strict(Function.TO_TIMESTAMP, 1, TimeCasts::fromUnixSeconds);

    strict(Function.ROUND, 1, 2, site -> Rounding.kernel(site, RoundingMode.HALF_UP));
    strict(Function.TRUNC, 1, 2, site -> Rounding.kernel(site, RoundingMode.DOWN));
    strict(Function.FLOOR, 1, site -> Rounding.kernel(site, RoundingMode.FLOOR));
    strict(Function.CEIL, 1, site -> Rounding.kernel(site, RoundingMode.CEILING));
    strict(Function.ABS, 1, Signs::abs);
    strict(Function.SIGN, 1, Signs::sign);
    strict(Function.DIV, 2, NumericDivision::div);
    strict(Function.FLOOR_DIVIDE, 2, NumericDivision::floorDivide);
    strict(Function.WIDTH_BUCKET, 4, WidthBucket::kernel);
    strict(Function.BIT_SET_WORD, 1, BitSets::word);
    strict(Function.BIT_SET_BIT, 1, BitSets::bit);

    strict(Function.LOWER, 1, site -> TextBuilding.changeCase(site, 'A', 'Z'));
    strict(Function.UPPER, 1, site -> TextBuilding.changeCase(site, 'a', 'z'));
    strict(Function.CONCATENATE, 2, TextBuilding::concatenate);
    strict(Function.REPLACE, 3, TextBuilding::replace);
    strict(Function.LENGTH, 1, TextMeasures::length);
    strict(Function.OCTET_LENGTH, 1, TextMeasures::octetLength);
    strict(Function.STRPOS, 2, TextMeasures::strpos);
    strict(Function.STARTS_WITH, 2, TextMeasures::startsWith);
    strict(Function.SUBSTR, 2, 3, TextSlices::substr);
    strict(Function.LEFT, 2, TextSlices::left);
    strict(Function.RIGHT, 2, TextSlices::right);
    strict(Function.BTRIM, 1, 2, TextSlices::trim);
    strict(Function.LTRIM, 1, 2, TextSlices::trim);
    strict(Function.RTRIM, 1, 2, TextSlices::trim);
    strict(Function.SPLIT_PART, 3, TextSlices::splitPart);

    TABLE.put(Function.AND, site -> new Connective(site, false));
    TABLE.put(Function.OR, site -> new Connective(site, true));
    TABLE.put(Function.IS_NULL, IsNull::new);
    TABLE.put(Function.IN, InList::compile);
    TABLE.put(Function.UID_VERDICT, UidVerdict::new);
    TABLE.put(Function.CASE, Case::new);
    TABLE.put(Function.COALESCE, Coalesce::new);
    TABLE.put(Function.GREATEST, site -> new Extreme(site, true));
    TABLE.put(Function.LEAST, site -> new Extreme(site, false));
  }

  private Functions() {}

  private static void comparison(Function function, IntPredicate holds) {
    TABLE.put(
        function,
        site -> {
          site.require(site.arity() == 2);
          Evaluator general = new StrictCall(site, Predicates.comparison(site, holds));
          return ConstantComparison.specialize(site, general, holds);
        });
  }

  /** Adds a function that is NULL if any argument is. Its kernel never sees a NULL. */
  private static void strict(Function function, int arity, Factory<Kernel> kernel) {
    strict(function, arity, arity, kernel);
  }

  private static void strict(
      Function function, int minArity, int maxArity, Factory<Kernel> kernel) {
    TABLE.put(
        function,
        site -> {
          site.require(site.arity() >= minArity && site.arity() <= maxArity);
          return new StrictCall(site, kernel.bind(site));
        });
  }

  static Evaluator compile(CallSite site) {
    Factory<Evaluator> factory = TABLE.get(site.call.getFunction());
    if (factory == null) {
      throw new InvalidPlanException("function " + site.call.getFunctionValue() + " is unknown");
    }
    return factory.bind(site);
  }
}
