package hbasefdw.page;

import com.google.protobuf.ByteString;
import hbasefdw.plan.Call;
import hbasefdw.plan.Expression;

/** Tells the expressions for which PostgreSQL raises no error, whatever the row. */
final class Failures {
  private static final ByteString ESCAPE = ByteString.copyFromUtf8("\\");

  private Failures() {}

  static boolean arePossible(Expression expression) {
    if (!expression.hasCall()) {
      return expression.hasUnknown();
    }
    Call call = expression.getCall();
    return canFail(call) || call.getArgumentsList().stream().anyMatch(Failures::arePossible);
  }

  private static boolean canFail(Call call) {
    switch (call.getFunction()) {
      case EQUAL:
      case NOT_EQUAL:
      case LESS:
      case LESS_OR_EQUAL:
      case GREATER:
      case GREATER_OR_EQUAL:
      case AND:
      case OR:
      case NOT:
      case IS_NULL:
      case IN:
      case CASE:
      case COALESCE:
        return false;
      case LIKE:
        Expression pattern = call.getArguments(1);
        return !pattern.hasConstant()
            || pattern.getConstant().getStrings().getData().endsWith(ESCAPE);
      default:
        return true;
    }
  }
}
