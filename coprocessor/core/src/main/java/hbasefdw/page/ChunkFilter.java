package hbasefdw.page;

import static hbasefdw.cache.CachedColumn.GREATEST;
import static hbasefdw.cache.CachedColumn.LEAST;

import hbasefdw.cache.CachedColumn;
import hbasefdw.expression.Constants;
import hbasefdw.plan.Call;
import hbasefdw.plan.Expression;
import hbasefdw.plan.Function;
import hbasefdw.vector.Values;
import java.util.ArrayList;
import java.util.List;

/** Tells from its columns' extremes that none of a chunk's rows can pass, or raise an error. */
final class ChunkFilter {
  /** A column must be less than a constant, equal to it or greater, in some combination. */
  private static final class Comparison {
    int column;
    Values constant;
    boolean allowsLess;
    boolean allowsEqual;
    boolean allowsGreater;

    boolean excludes(Values extremes) {
      if (extremes.nulls[LEAST] || constant.nulls[0]) {
        return true;
      }
      int least = extremes.compare(LEAST, constant, 0);
      int greatest = extremes.compare(GREATEST, constant, 0);
      return !(allowsLess && least < 0)
          && !(allowsGreater && greatest > 0)
          && !(allowsEqual && least <= 0 && greatest >= 0);
    }
  }

  private final List<Comparison> comparisons = new ArrayList<>();

  /** The conditions have been compiled, so they are valid. */
  ChunkFilter(List<Expression> conditions) {
    for (Expression condition : conditions) {
      if (Failures.arePossible(condition)) {
        return;
      }
      Call call = condition.getCall();
      if (call.getArgumentsCount() == 2) {
        add(call.getFunction(), call.getArguments(0), call.getArguments(1), false);
        add(call.getFunction(), call.getArguments(1), call.getArguments(0), true);
      }
    }
  }

  /** Takes the chunk's columns by their indexes in the mapping, with null for those not used. */
  boolean excludes(CachedColumn[] columns) {
    for (CachedColumn column : columns) {
      if (column != null && column.extremes() == null) {
        return false;
      }
    }
    return comparisons.stream().anyMatch(it -> it.excludes(columns[it.column].extremes()));
  }

  private void add(Function function, Expression column, Expression constant, boolean mirrored) {
    boolean less = function == Function.LESS || function == Function.LESS_OR_EQUAL;
    boolean greater = function == Function.GREATER || function == Function.GREATER_OR_EQUAL;
    if (!column.hasColumn()
        || !constant.hasConstant()
        || !(less || greater || function == Function.EQUAL)) {
      return;
    }
    Comparison comparison = new Comparison();
    comparison.column = column.getColumn();
    comparison.constant =
        Constants.read(constant.getType().getKind(), constant.getConstant()).orElse(null);
    comparison.allowsLess = mirrored ? greater : less;
    comparison.allowsGreater = mirrored ? less : greater;
    comparison.allowsEqual = function != Function.LESS && function != Function.GREATER;
    if (comparison.constant != null) {
      comparisons.add(comparison);
    }
  }
}
