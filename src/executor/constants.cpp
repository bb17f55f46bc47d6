#include "executor/constants.h"

#include "pg/guard.h"
#include "planner/row_independence.h"

extern "C" {
#include <access/xact.h>
#include <executor/executor.h>
}

namespace hbase_fdw {
namespace {

bool AwaitsSubquery(const Bitmapset* parameters, const ExprContext* context) {
  for (int id = -1; (id = bms_next_member(parameters, id)) >= 0;) {
    if (context->ecxt_param_exec_vals[id].execPlan != nullptr) return true;
  }
  return false;
}

}  // namespace

ExprState* PrepareExpression(const void* expression, const EState* estate) noexcept {
  MemoryContext caller = MemoryContextSwitchTo(estate->es_query_cxt);
  ExprState* state = ExecInitExprWithParams(As<Expr>(expression), estate->es_param_list_info);
  MemoryContextSwitchTo(caller);
  return state;
}

Constants::Constant& Constants::Prepare(Expr* expression) {
  Constant& constant = constants_[expression];
  if (constant.state != nullptr) return constant;
  CallPostgres([&]() noexcept {
    MemoryContext caller = MemoryContextSwitchTo(context_->ecxt_per_query_memory);
    constant.parameters = ExecutorParametersOf(expression);
    constant.state = PrepareExpression(expression, context_->ecxt_estate);
    MemoryContextSwitchTo(caller);
  });
  return constant;
}

std::optional<NullableDatum> Constants::Run(const Constant& constant) noexcept {
  MemoryContext caller = MemoryContextSwitchTo(
      constant.parameters ? context_->ecxt_per_tuple_memory : context_->ecxt_per_query_memory);
  NullableDatum value{};
  const auto evaluate = [&]() noexcept {
    value.value = ExecEvalExpr(constant.state, context_, &value.isnull);
  };
  bool succeeded = true;
  // A subquery holds resources until the statement ends, so it cannot start in a subtransaction.
  if (IsA(constant.state->expr, Param) || IsInParallelMode() ||
      AwaitsSubquery(constant.parameters, context_)) {
    evaluate();
  } else {
    succeeded = Succeeds(evaluate);
  }
  MemoryContextSwitchTo(caller);
  return succeeded ? std::optional(value) : std::nullopt;
}

std::optional<NullableDatum> Constants::Evaluate(Expr* expression) {
  if (IsA(expression, Const)) {
    return NullableDatum{As<Const>(expression)->constvalue, As<Const>(expression)->constisnull};
  }
  Constant& constant = Prepare(expression);
  if (!constant.is_evaluated) {
    constant.value = CallPostgres([&]() noexcept { return Run(constant); });
    constant.is_evaluated = constant.parameters == nullptr;
  }
  return constant.value;
}

void Constants::EvaluateIfFixed(Expr* expression) {
  if (!IsA(expression, Const) && Prepare(expression).parameters == nullptr) Evaluate(expression);
}

}  // namespace hbase_fdw
