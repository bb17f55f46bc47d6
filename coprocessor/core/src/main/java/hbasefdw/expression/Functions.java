package hbasefdw.expression;

import hbasefdw.plan.Function;
import hbasefdw.vector.InvalidPlanException;
import hbasefdw.vector.Kernel;
import java.util.EnumMap;
import java.util.Map;

/** Every function that regions evaluate. A new one is a kernel and a line here. */
final class Functions {
  /** Checks a call's types, and makes what evaluates it. */
  @FunctionalInterface
  private interface Factory<T> {
    T bind(CallSite site);
  }

  private static final Map<Function, Factory<Evaluator>> TABLE = new EnumMap<>(Function.class);

  static {
    strict(Function.EQUAL, 2, site -> Predicates.comparison(site, order -> order == 0));
    strict(Function.NOT_EQUAL, 2, site -> Predicates.comparison(site, order -> order != 0));
    strict(Function.LESS, 2, site -> Predicates.comparison(site, order -> order < 0));
    strict(Function.LESS_OR_EQUAL, 2, site -> Predicates.comparison(site, order -> order <= 0));
    strict(Function.GREATER, 2, site -> Predicates.comparison(site, order -> order > 0));
    strict(Function.GREATER_OR_EQUAL, 2, site -> Predicates.comparison(site, order -> order >= 0));
    strict(Function.NOT, 1, Predicates::not);
    strict(Function.LIKE, 2, Like::kernel);
    strict(Function.ADD, 2, Arithmetic::kernel);
    strict(Function.SUBTRACT, 2, Arithmetic::kernel);
    strict(Function.MULTIPLY, 2, Arithmetic::kernel);
    strict(Function.DIVIDE, 2, Arithmetic::kernel);
    strict(Function.MODULO, 2, Arithmetic::kernel);
    strict(Function.NEGATE, 1, Arithmetic::negation);
    strict(Function.CAST, 1, Casts::kernel);
    strict(Function.DATE_TRUNC, 2, DateTrunc::kernel);
    TABLE.put(Function.AND, site -> new Connective(site, false));
    TABLE.put(Function.OR, site -> new Connective(site, true));
    TABLE.put(Function.IS_NULL, IsNull::new);
    TABLE.put(Function.IN, InList::compile);
    TABLE.put(Function.CASE, Case::new);
    TABLE.put(Function.COALESCE, Coalesce::new);
  }

  private Functions() {}

  /** Adds a function that is NULL if any argument is. Its kernel never sees a NULL. */
  private static void strict(Function function, int arity, Factory<Kernel> kernel) {
    TABLE.put(
        function,
        site -> {
          site.require(site.arity() == arity);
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
