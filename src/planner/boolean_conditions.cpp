#include "planner/boolean_conditions.h"

namespace hbase_fdw {
namespace {

// As IS TRUE and IS FALSE are translated.
bool TurnsNullToFalse(const RemoteExpression& test) {
  if (test.function != plan::COALESCE || list_length(test.arguments) != 2) return false;
  const Expr* fallback = test.Argument(1)->constant;
  return fallback != nullptr && IsA(fallback, Const) && !As<Const>(fallback)->constisnull &&
         !DatumGetBool(As<Const>(fallback)->constvalue);
}

RemoteExpression Equality(RemoteExpression column, bool value) noexcept {
  const RemoteExpression constant{.form = Form::kConstant,
                                  .type = column.type,
                                  .constant = As<Expr>(makeBoolConst(value, false))};
  return {.form = Form::kCall,
          .type = column.type,
          .function = plan::EQUAL,
          .arguments = list_make2(Allocate(column), Allocate(constant))};
}

// Leaves the test as it is unless it is of a column.
void Restore(RemoteExpression& test, const RemoteExpression& meaning) noexcept {
  const bool is_negated = meaning.function == plan::NOT;
  const RemoteExpression& operand = is_negated ? *meaning.Argument(0) : meaning;
  if (operand.form == Form::kColumn && operand.map_key == nullptr) {
    test = Equality(operand, !is_negated);
  }
}

void RestoreInBranches(RemoteExpression& test) noexcept {
  Restore(test, test);
  if (test.function != plan::AND && test.function != plan::OR) return;
  for (auto* branch : Items<RemoteExpression>(test.arguments)) RestoreInBranches(*branch);
}

}  // namespace

void RestoreBooleanEqualities(RemoteExpression& condition) noexcept {
  // Only at the top is NULL as good as false: an AND goes on after it, perhaps to an error.
  if (TurnsNullToFalse(condition)) Restore(condition, *condition.Argument(0));
  RestoreInBranches(condition);
}

}  // namespace hbase_fdw
