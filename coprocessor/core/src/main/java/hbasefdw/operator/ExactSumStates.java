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
  private final int[] scales;
  private final DecimalSums sums;
  private final DecimalSums squares;
  private final boolean hasSquares;
  private final List<DecimalSums> vectors;

  ExactSumStates(Evaluator argument, boolean hasSquares, PageBudget budget) {
    if (argument.kind == Kind.NUMERIC) {
      numerics = (DecimalValues) argument.result;
      unscaled = numerics.unscaled;
      scales = numerics.scales;
    } else {
      require(Types.isInteger(argument.kind), "an exact sum is not of integers or NUMERIC");
      numerics = null;
      unscaled = ((LongValues) argument.result).values;
      scales = new int[unscaled.length];
    }
    this.hasSquares = hasSquares;
    sums = new DecimalSums(budget);
    squares = new DecimalSums(budget);
    vectors = hasSquares ? Arrays.asList(sums, squares) : Collections.singletonList(sums);
  }

  @Override
  public void add(Selection inputs, int[] groups, long[] counts) {
    for (int i = 0; i < inputs.size; i++) {
      int row = inputs.rows[i];
      int group = groups[row];
      counts[group]++;
      if (scales[row] == DecimalValues.WIDE) {
        sums.add(group, numerics.get(row));
      } else {
        sums.add(group, unscaled[row], scales[row]);
      }
    }
    for (int i = 0; hasSquares && i < inputs.size; i++) {
      addSquare(inputs.rows[i], groups[inputs.rows[i]]);
    }
  }

  private void addSquare(int row, int group) {
    if (scales[row] == DecimalValues.WIDE) {
      squares.add(group, numerics.get(row).pow(2));
      return;
    }
    long square = Decimals.multiply(unscaled[row], unscaled[row]);
    if (square == Decimals.OVERFLOW) {
      squares.add(group, BigDecimal.valueOf(unscaled[row], scales[row]).pow(2));
    } else {
      squares.add(group, square, 2 * scales[row]);
    }
  }

  @Override
  public int bytesPerGroup() {
    return vectors.size() * sums.bytesPerGroup();
  }

  @Override
  public void resize(int capacity) {
    vectors.forEach(vector -> vector.resize(capacity));
  }

  @Override
  public List<Values> finish(int groupCount) {
    return vectors.stream().map(vector -> vector.finish(groupCount)).collect(Collectors.toList());
  }
}
