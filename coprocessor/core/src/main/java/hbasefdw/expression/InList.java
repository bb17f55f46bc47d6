package hbasefdw.expression;

import hbasefdw.plan.Expression;
import hbasefdw.plan.Type.Kind;
import hbasefdw.vector.Batch;
import hbasefdw.vector.LongValues;
import hbasefdw.vector.Selection;
import hbasefdw.vector.Types;
import hbasefdw.vector.Values;
import java.util.Optional;
import java.util.stream.IntStream;

/** {@code value = ANY (constants)}, by binary search. */
final class InList extends Evaluator {
  private final Batch batch;
  private final Evaluator operand;
  private final Values list;

  /** The indexes of the list's values that are not NULL, in the values' order. */
  private final int[] sorted;

  private InList(CallSite site, Values list) {
    super(site.kind, site.result);
    this.list = list;
    batch = site.batch;
    operand = site.argument(0);
    sorted =
        IntStream.range(0, list.nulls.length)
            .filter(index -> !list.nulls[index])
            .boxed()
            .sorted((left, right) -> list.compare(left, list, right))
            .mapToInt(Integer::intValue)
            .toArray();
  }

  static Evaluator compile(CallSite site) {
    site.require(site.kind == Kind.BOOLEAN && site.arity() == 2 && site.isConstant(1));
    Expression constant = site.call.getArguments(1);
    Kind listKind = Types.validated(constant.getType()).getKind();
    site.require(Types.family(site.argument(0).kind) == Types.family(listKind));
    Optional<Values> list =
        constant.hasConstant()
            ? Constants.read(listKind, constant.getConstant())
            : Optional.empty();
    return list.isPresent() ? new InList(site, list.get()) : new Unknown(site.batch, site.kind);
  }

  @Override
  public void evaluate(Selection selection) {
    operand.evaluate(selection);
    long[] results = ((LongValues) result).values;
    boolean listHasNull = sorted.length < list.nulls.length;
    for (int i = 0; i < selection.size; i++) {
      int row = selection.rows[i];
      boolean isNull = operand.result.nulls[row] || batch.isHandedBack(row);
      boolean found = !isNull && contains(row);
      results[row] = found ? 1 : 0;
      // Nothing is in an empty list, not even NULL.
      result.nulls[row] = isNull ? list.nulls.length > 0 : !found && listHasNull;
    }
  }

  private boolean contains(int row) {
    int low = 0;
    int high = sorted.length;
    while (low < high) {
      int middle = (low + high) >>> 1;
      int order = operand.result.compare(row, list, sorted[middle]);
      if (order == 0) {
        return true;
      } else if (order < 0) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return false;
  }
}
