package hbasefdw.expression;

import hbasefdw.plan.Call;
import hbasefdw.plan.Expression;
import hbasefdw.plan.Type;
import hbasefdw.plan.Type.Kind;
import hbasefdw.vector.Batch;
import hbasefdw.vector.InvalidPlanException;
import hbasefdw.vector.Values;

/** One call in a plan: all that a function needs to check it and to bind its kernel. */
final class CallSite {
  final Batch batch;
  final Call call;
  final Type type;
  final Kind kind;
  final Values result;

  private final ExpressionCompiler compiler;
  private final Evaluator[] arguments;

  CallSite(ExpressionCompiler compiler, Expression expression) {
    this.compiler = compiler;
    batch = compiler.batch;
    call = expression.getCall();
    type = expression.getType();
    kind = type.getKind();
    result = Values.of(kind, batch.capacity);
    arguments = new Evaluator[call.getArgumentsCount()];
  }

  int arity() {
    return arguments.length;
  }

  /** Compiles an argument on first use, since the list of an IN is not an expression. */
  Evaluator argument(int index) {
    if (arguments[index] == null) {
      arguments[index] = compiler.compile(call.getArguments(index));
    }
    return arguments[index];
  }

  Evaluator[] arguments() {
    for (int i = 0; i < arguments.length; i++) {
      argument(i);
    }
    return arguments;
  }

  Kind kindOf(int index) {
    return call.getArguments(index).getType().getKind();
  }

  /** Returns an argument's values, as the class that its checked kind implies. */
  <T extends Values> T input(int index, Class<T> valuesClass) {
    return valuesClass.cast(argument(index).result);
  }

  boolean isConstant(int index) {
    return call.getArguments(index).hasConstant() || call.getArguments(index).hasUnknown();
  }

  Zone zone() {
    return compiler.zone(call.getTimeZone());
  }

  /** Refuses the plan unless the call fits the function's signature. */
  void require(boolean fits) {
    if (!fits) {
      throw mismatch();
    }
  }

  InvalidPlanException mismatch() {
    return new InvalidPlanException(
        call.getFunction().name() + " cannot return " + kind.name() + " from these arguments");
  }
}
