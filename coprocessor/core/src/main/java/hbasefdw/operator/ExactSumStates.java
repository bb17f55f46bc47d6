package hbasefdw.operator;

import static hbasefdw.vector.InvalidPlanException.require;

import hbasefdw.expression.Evaluator;
import hbasefdw.plan.Type.Kind;
import hbasefdw.vector.DecimalValues;
import hbasefdw.vector.Decimals;
import hbasefdw.vector.LongValues;
import hbasefdw.vector.Selection;
import hbasefdw.vector.Types;
import hbasefdw.vector.Values;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;

/** EXACT_SUM and EXACT_SQUARES, of integers or numerics. */
final class ExactSumStates implements GroupStates {
  /** Null if the argument is an integer, whose scales are then all zero. */
  private final DecimalValues numerics;

  private final long[] unscaled;
  private final PageBudget budget;
  private final DecimalSums sums;
  private final DecimalSums squares;
  private final boolean hasSquares;
  private final List<DecimalSums> vectors;

  /** Stands in for {@code sums} until an input does not suit it, and is null from then on. */
  private NarrowSums narrow;

  ExactSumStates(Evaluator argument, boolean hasSquares, PageBudget budget) {
    if (argument.kind == Kind.NUMERIC) {
      numerics = (DecimalValues) argument.result;
      unscaled = numerics.unscaled;
    } else {
      require(Types.isInteger(argument.kind), "an exact sum is not of integers or NUMERIC");
      numerics = null;
      unscaled = ((LongValues) argument.result).values;
    }
    this.hasSquares = hasSquares;
    this.budget = budget;
    narrow = hasSquares ? null : new NarrowSums();
    sums = new DecimalSums(budget);
    squares = new DecimalSums(budget);
    vectors = hasSquares ? Arrays.asList(sums, squares) : Collections.singletonList(sums);
  }

  @Override
  public void add(Selection inputs, int[] groups, long[] counts) {
    if (staysNarrow(inputs, counts)) {
      narrow.add(unscaled, inputs, groups, counts);
    } else {
      addChecking(inputs, groups, counts);
    }
  }

  @Override
  public void addToOnly(Selection inputs, int[] groups, long[] counts) {
    if (staysNarrow(inputs, counts)) {
      narrow.addToOnly(unscaled, inputs);
      counts[0] += inputs.size;
    } else {
      addChecking(inputs, groups, counts);
    }
  }

  private boolean staysNarrow(Selection inputs, long[] counts) {
    if (narrow != null
        && inputs.size > 0
        && !narrow.admit(unscaled, numerics == null ? 0 : numerics.commonScale(inputs), inputs)) {
      sums.resize(counts.length);
      narrow.moveTo(sums, counts);
      narrow = null;
      budget.spendBytes((long) counts.length * (sums.bytesPerGroup() - NarrowSums.BYTES_PER_GROUP));
    }
    return narrow != null;
  }

  private int scaleOf(int row) {
    return numerics == null ? 0 : numerics.scales[row];
  }

  private void addChecking(Selection inputs, int[] groups, long[] counts) {
    for (int i = 0; i < inputs.size; i++) {
      int row = inputs.rows[i];
      int group = groups[row];
      counts[group]++;
      if (scaleOf(row) == DecimalValues.WIDE) {
        sums.add(group, numerics.get(row));
      } else {
        sums.add(group, unscaled[row], scaleOf(row));
      }
    }
    for (int i = 0; hasSquares && i < inputs.size; i++) {
      addSquare(inputs.rows[i], groups[inputs.rows[i]]);
    }
  }

  private void addSquare(int row, int group) {
    if (scaleOf(row) == DecimalValues.WIDE) {
      squares.add(group, numerics.get(row).pow(2));
      return;
    }
    long square = Decimals.multiply(unscaled[row], unscaled[row]);
    if (square == Decimals.OVERFLOW) {
      squares.add(group, BigDecimal.valueOf(unscaled[row], scaleOf(row)).pow(2));
    } else {
      squares.add(group, square, 2 * scaleOf(row));
    }
  }

  @Override
  public int bytesPerGroup() {
    return narrow != null ? NarrowSums.BYTES_PER_GROUP : vectors.size() * sums.bytesPerGroup();
  }

  @Override
  public void resize(int capacity) {
    if (narrow != null) {
      narrow.resize(capacity);
    } else {
      vectors.forEach(vector -> vector.resize(capacity));
    }
  }

  @Override
  public List<Values> finish(int groupCount) {
    if (narrow != null) {
      return Collections.singletonList(narrow.finish(groupCount));
    }
    return vectors.stream().map(vector -> vector.finish(groupCount)).collect(Collectors.toList());
  }
}
