package hbasefdw.operator;

import static hbasefdw.vector.InvalidPlanException.require;

import hbasefdw.expression.Evaluator;
import hbasefdw.plan.Type.Kind;
import hbasefdw.vector.LongValues;
import hbasefdw.vector.Selection;
import hbasefdw.vector.Types;
import hbasefdw.vector.Values;
import java.util.Collections;
import java.util.List;
import java.util.function.LongBinaryOperator;

/** BIT_AND, BIT_OR and BIT_XOR. */
final class BitStates implements GroupStates {
  private final long[] argument;
  private final LongBinaryOperator operator;
  private final LongValues bits = (LongValues) Values.of(Kind.INT8, 0);

  BitStates(Evaluator argument, LongBinaryOperator operator) {
    require(Types.isInteger(argument.kind), "a bitwise accumulator's argument is not an integer");
    this.argument = ((LongValues) argument.result).values;
    this.operator = operator;
  }

  @Override
  public void add(Selection inputs, int[] groups, long[] counts) {
    for (int i = 0; i < inputs.size; i++) {
      int row = inputs.rows[i];
      int group = groups[row];
      bits.values[group] =
          counts[group]++ == 0
              ? argument[row]
              : operator.applyAsLong(bits.values[group], argument[row]);
    }
  }

  @Override
  public int bytesPerGroup() {
    return bits.bytesPerValue();
  }

  @Override
  public void resize(int capacity) {
    bits.resize(capacity);
  }

  @Override
  public List<Values> finish(int groupCount) {
    return Collections.singletonList(bits);
  }
}
