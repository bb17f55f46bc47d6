#include "executor/row_filter.h"

#include <algorithm>

#include "pg/guard.h"
#include "planner/row_independence.h"

extern "C" {
#include <executor/executor.h>
#include <optimizer/optimizer.h>
#include <utils/datum.h>
#include <utils/memutils.h>
}

namespace hbase_fdw {
namespace {

// PostgreSQL hashes `= ANY` of a literal, but searches any other array anew for every row.
Expr* ArrayToHash(const Expr* condition) noexcept {
  if (!IsA(condition, ScalarArrayOpExpr)) return nullptr;
  Expr* array = Nth<Expr>(As<ScalarArrayOpExpr>(condition)->args, 1);
  return !IsA(array, Const) && IsRowIndependent(array) ? array : nullptr;
}

Expr* WithLiteralArray(const Expr* condition, NullableDatum array) noexcept {
  auto* list = Copy(As<ScalarArrayOpExpr>(condition));
  const Node* original = Nth<Node>(list->args, 1);
  lsecond(list->args) =
      makeConst(exprType(original), -1, exprCollation(original), -1,
                array.isnull ? 0 : datumCopy(array.value, false, -1), array.isnull, false);
  convert_saop_to_hashed_saop(As<Node>(list));
  return As<Expr>(list);
}

}  // namespace

RowFilter::RowFilter(ForeignScanState* node, const ScanSpec& spec, RowDecoder& decoder)
    : node_(node), decoder_(decoder), constants_(node->ss.ps.ps_ExprContext) {
  const auto* plan = As<ForeignScan>(node->ss.ps.plan);
  const Index local_index = plan->fdw_scan_tlist != NIL ? INDEX_VAR : plan->scan.scanrelid;
  int next_remote = 0;
  int next_local = 0;
  for (int i = 0; i < list_length(spec.is_remote); ++i) {
    const bool is_remote = list_nth_int(spec.is_remote, i) != 0;
    Expr* expression = is_remote ? Nth<Expr>(spec.conditions, next_remote++)
                                 : Nth<Expr>(plan->scan.plan.qual, next_local++);
    ExprState* state = CallPostgres([&]() noexcept {
      return is_remote ? PrepareExpression(expression, node->ss.ps.state)
                       : ExecInitExpr(expression, &node->ss.ps);
    });
    conditions_.push_back(
        {expression, state,
         decoder.UseColumnsOf(expression, is_remote ? kSpecRangeIndex : local_index), is_remote,
         CallPostgres([&]() noexcept { return is_remote ? ArrayToHash(expression) : nullptr; }),
         nullptr});
    if (Expr* array = conditions_.back().varying_array) constants_.EvaluateIfFixed(array);
  }
  if (!spec.finishes_groups) node->ss.ps.qual = nullptr;  // There it is the HAVING.
  hashed_arrays_ = CallPostgres([&]() noexcept {
    return AllocSetContextCreateInternal(node->ss.ps.state->es_query_cxt, "hbase_fdw hashed arrays",
                                         ALLOCSET_DEFAULT_SIZES);
  });
}

void RowFilter::Restart() {
  for (Condition& condition : conditions_) condition.hashed_state = nullptr;
  CallPostgres([&]() noexcept { MemoryContextReset(hashed_arrays_); });
}

ExprState* RowFilter::HashArray(const Condition& condition) {
  const std::optional<NullableDatum> array = constants_.Evaluate(condition.varying_array);
  if (!array) return condition.state;  // which will raise the error
  return CallPostgres([&]() noexcept {
    MemoryContext caller = MemoryContextSwitchTo(hashed_arrays_);
    ExprState* state = ExecInitExprWithParams(WithLiteralArray(condition.expression, *array),
                                              node_->ss.ps.state->es_param_list_info);
    MemoryContextSwitchTo(caller);
    return state;
  });
}

bool RowFilter::Passes(Condition& condition) {
  ExprContext* context = node_->ss.ps.ps_ExprContext;
  ExprContext for_this_read;
  ExprState* state = condition.state;
  if (condition.varying_array != nullptr) {
    if (condition.hashed_state == nullptr) condition.hashed_state = HashArray(condition);
    state = condition.hashed_state;
    // The hash table is built at first use, in the query's memory, where each read would leave one.
    for_this_read = *context;
    for_this_read.ecxt_per_query_memory = hashed_arrays_;
    if (state != condition.state) context = &for_this_read;
  }
  const bool passes = CallPostgres([&]() noexcept {
    bool is_null = false;
    return DatumGetBool(ExecEvalExpr(state, context, &is_null)) && !is_null;
  });
  if (!passes && !condition.is_remote) InstrCountFiltered1(node_, 1);
  return passes;
}

bool RowFilter::PassesRow(bool is_handed_back) {
  return std::ranges::all_of(conditions_, [&](Condition& condition) {
    if (condition.is_remote && !is_handed_back) return true;
    return decoder_.Decode(condition.columns) && Passes(condition);
  });
}

bool RowFilter::PassesAgain() {
  Restart();
  return std::ranges::all_of(conditions_, [&](Condition& condition) { return Passes(condition); });
}

bool RowFilter::PassesGroup() {
  return std::ranges::all_of(
      conditions_, [&](Condition& condition) { return condition.is_remote || Passes(condition); });
}

}  // namespace hbase_fdw
