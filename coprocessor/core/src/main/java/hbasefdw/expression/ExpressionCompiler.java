package hbasefdw.expression;

import static hbasefdw.vector.InvalidPlanException.require;
import static hbasefdw.vector.InvalidPlanException.requireIndex;

import hbasefdw.codec.Columns;
import hbasefdw.plan.Expression;
import hbasefdw.plan.TimeZone;
import hbasefdw.plan.Type.Kind;
import hbasefdw.vector.Batch;
import hbasefdw.vector.BytesValues;
import hbasefdw.vector.InvalidPlanException;
import hbasefdw.vector.Types;
import hbasefdw.vector.Values;
import hbasefdw.vector.Zone;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Checks a plan's expressions, and binds them to a batch and its columns. */
public final class ExpressionCompiler {
  /** Keeps the search among them short, whatever their hashes. */
  private static final int MAX_SHARED = 64;

  final Batch batch;
  private final Columns columns;
  private final List<Zone> zones = new ArrayList<>();
  private final Map<Expression, Values> shared = new HashMap<>();

  public ExpressionCompiler(Batch batch, Columns columns, List<TimeZone> timeZones) {
    this.batch = batch;
    this.columns = columns;
    timeZones.forEach(zone -> zones.add(new Zone(zone)));
  }

  public Evaluator compile(Expression expression) {
    Kind kind = Types.validated(expression.getType()).getKind();
    require(kind != Kind.OPAQUE, "an expression is OPAQUE");
    switch (expression.getNodeCase()) {
      case COLUMN:
        return new Leaf(batch, kind, columns.use(expression.getColumn(), kind));
      case CONSTANT:
        return constant(kind, Constants.read(kind, expression.getConstant()));
      case CALL:
        Values known = shared.isEmpty() ? null : shared.get(expression);
        return known != null
            ? new Leaf(batch, kind, known)
            : Functions.compile(new CallSite(this, expression));
      case UNKNOWN:
        return new Unknown(batch, kind);
      default:
        throw new InvalidPlanException("an expression is of an unknown form");
    }
  }

  /**
   * Compiles an expression whose result later ones may use. The caller must evaluate it before
   * them, and for all of their rows.
   */
  public Evaluator compileShared(Expression expression) {
    Evaluator evaluator = compile(expression);
    if (expression.hasCall() && shared.size() < MAX_SHARED) {
      shared.put(expression, evaluator.result);
    }
    return evaluator;
  }

  public Evaluator compileCondition(Expression expression) {
    Evaluator condition = compile(expression);
    require(condition.kind == Kind.BOOLEAN, "a condition is not BOOLEAN");
    Set<Expression> named = new HashSet<>();
    findColumns(expression, named);
    Values column = named.size() == 1 ? compile(named.iterator().next()).result : null;
    return column instanceof BytesValues
        ? new CodedCondition(batch, condition, (BytesValues) column)
        : condition;
  }

  /** Stops at the second, since only a condition on a single column is of interest. */
  private static void findColumns(Expression expression, Set<Expression> named) {
    if (expression.hasColumn() && named.size() < 2) {
      named.add(expression);
    }
    expression.getCall().getArgumentsList().forEach(argument -> findColumns(argument, named));
  }

  private Evaluator constant(Kind kind, Optional<Values> value) {
    if (!value.isPresent()) {
      return new Unknown(batch, kind);
    }
    require(value.get().nulls.length == 1, "a constant does not have exactly one value");
    Values repeated = Values.of(kind, batch.capacity);
    for (int row = 0; row < batch.capacity; row++) {
      repeated.copy(row, value.get(), 0);
    }
    return new Leaf(batch, kind, repeated);
  }

  Zone zone(int index) {
    return zones.get(requireIndex(index, zones.size(), "time zone"));
  }
}
