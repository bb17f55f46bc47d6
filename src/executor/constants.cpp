#include "executor/constants.h"

#include "pg/guard.h"

extern "C" {
#include <access/xact.h>
#include <executor/executor.h>
#include <executor/nodeSubplan.h>
}

namespace hbase_fdw {
namespace {

void CollectParameters(const Node* node, Bitmapset** parameters) noexcept {
  if (IsA(node, Param) && As<Param>(node)->paramkind == PARAM_EXEC) {
    *parameters = bms_add_member(*parameters, As<Param>(node)->paramid);
  }
  AnyChild(node, [&](const Node* child) {
    CollectParameters(child, parameters);
    return false;
  });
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
    CollectParameters(As<Node>(expression), &constant.parameters);
    constant.state = PrepareExpression(expression, context_->ecxt_estate);
    MemoryContextSwitchTo(caller);
  });
  return constant;
}

std::optional<NullableDatum> Constants::Run(const Constant& constant) noexcept {
  // A subquery holds resources until the statement ends, so it cannot start in a subtransaction.
  ExecSetParamPlanMulti(constant.parameters, context_);
  MemoryContext caller = MemoryContextSwitchTo(
      constant.parameters ? context_->ecxt_per_tuple_memory : context_->ecxt_per_query_memory);
  NullableDatum value{};
  const auto evaluate = [&]() noexcept {
    value.value = ExecEvalExpr(constant.state, context_, &value.isnull);
  };
  bool succeeded = true;
  if (IsA(constant.state->expr, Param) || IsInParallelMode()) {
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
