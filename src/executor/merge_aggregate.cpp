// hbase_fdw_merge(aggregate, is_group, state, arguments...) runs another aggregate over a mix of
// partial states and ordinary rows. Unlike a Finalize node, it can stand beside DISTINCT aggregates
// and under grouping sets. Only the planner may call it: states are trusted.
#include <span>

#include "executor/aggregate_functions.h"

namespace hbase_fdw {
namespace {

// The first argument of the step function is its own state.
enum Argument : int { kOwnState, kAggregate, kIsGroup, kPartialState, kFirstInput };

AggregateFunctions& FunctionsFor(FunctionCallInfo call) noexcept {
  if (call->flinfo->fn_extra == nullptr) {
    // In SQL its type is void. The planner gives it that of the aggregate it stands for.
    const Aggref* merge = AggGetAggref(call);
    if (merge == nullptr || merge->aggtype == VOIDOID) {
      ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
              errmsg("hbase_fdw_merge cannot be called from SQL"));
    }
    const Oid aggregate = As<Const>(Nth<TargetEntry>(merge->args, 0)->expr)->constvalue;
    CheckMayRun(aggregate);
    MemoryContext caller = MemoryContextSwitchTo(call->flinfo->fn_mcxt);
    call->flinfo->fn_extra =
        Allocate(AggregateFunctions(aggregate, merge->inputcollid, As<AggState>(call->context)));
    MemoryContextSwitchTo(caller);
  }
  return *static_cast<AggregateFunctions*>(call->flinfo->fn_extra);
}

NullableDatum* Step(FunctionCallInfo call) noexcept {
  AggregateFunctions& functions = FunctionsFor(call);
  MemoryContext row_context = CurrentMemoryContext;
  MemoryContext group_context = nullptr;
  AggCheckCallContext(call, &group_context);
  auto* state = As<NullableDatum>(DatumGetPointer(call->args[kOwnState].value));
  if (call->args[kOwnState].isnull) {
    MemoryContextSwitchTo(group_context);
    state = Allocate(functions.NewState());
    MemoryContextSwitchTo(row_context);
  }
  const NullableDatum next =
      call->args[kIsGroup].isnull
          ? functions.Advance(*state, std::span(call->args, call->nargs).subspan(kFirstInput))
          : functions.Combine(*state, call->args[kPartialState]);
  functions.Replace(*state, next, group_context);
  return state;
}

NullableDatum Result(FunctionCallInfo call) noexcept {
  AggregateFunctions& functions = FunctionsFor(call);
  const NullableDatum own = call->args[kOwnState];
  return functions.Finalize(own.isnull ? functions.NewState()
                                       : *As<NullableDatum>(DatumGetPointer(own.value)));
}

}  // namespace
}  // namespace hbase_fdw

extern "C" {

PG_FUNCTION_INFO_V1(hbase_fdw_merge_step);
PGDLLEXPORT Datum hbase_fdw_merge_step(PG_FUNCTION_ARGS) {
  PG_RETURN_POINTER(hbase_fdw::Step(fcinfo));
}

PG_FUNCTION_INFO_V1(hbase_fdw_merge_result);
PGDLLEXPORT Datum hbase_fdw_merge_result(PG_FUNCTION_ARGS) {
  const NullableDatum result = hbase_fdw::Result(fcinfo);
  fcinfo->isnull = result.isnull;
  return result.value;
}

}  // extern "C"
