#include "executor/single_row_group.h"

#include "pg/aggregate_catalog.h"

extern "C" {
#include <executor/executor.h>
#include <utils/datum.h>
}

namespace hbase_fdw {

struct SingleRowGroup::Transition {
  ExprState* filter;    // or null
  ExprState* argument;  // null for count(*)
  AggregateDefinition definition;
  int16 state_length;
  bool state_by_value;
  FmgrInfo function;
  FmgrInfo serializer;
};

SingleRowGroup::SingleRowGroup(const ScanSpec& spec, const RemoteWork& work,
                               ExprContext* context) noexcept
    : context_(context), stand_in_(makeNode(AggState)) {
  stand_in_->curaggcontext = context;
  const EState* estate = context->ecxt_estate;
  for (const Expr* key : Items<Expr>(spec.group_keys)) {
    keys_ = lappend(keys_, PrepareExpression(key, estate));
  }
  for (const Aggref* aggregate : Items<Aggref>(work.aggregates)) {
    Transition* transition = Allocate(Transition{});
    transition->filter = PrepareExpression(aggregate->aggfilter, estate);
    if (aggregate->args != NIL) {
      transition->argument = PrepareExpression(Nth<TargetEntry>(aggregate->args, 0)->expr, estate);
    }
    transition->definition = LookUpAggregate(aggregate->aggfnoid);
    get_typlenbyval(aggregate->aggtranstype, &transition->state_length,
                    &transition->state_by_value);
    fmgr_info(transition->definition.transition, &transition->function);
    if (OidIsValid(transition->definition.serializer)) {
      fmgr_info(transition->definition.serializer, &transition->serializer);
    }
    transitions_ = lappend(transitions_, transition);
  }
}

void SingleRowGroup::Compute(std::span<NullableDatum> outputs) noexcept {
  auto output = outputs.begin();
  for (ExprState* key : Items<ExprState>(keys_)) *output++ = Evaluate(key);
  for (Transition* transition : Items<Transition>(transitions_))
    *output++ = ComputeState(*transition);
}

NullableDatum SingleRowGroup::Evaluate(ExprState* expression) noexcept {
  NullableDatum result{};
  result.value = ExecEvalExpr(expression, context_, &result.isnull);
  return result;
}

NullableDatum SingleRowGroup::ComputeState(Transition& transition) noexcept {
  NullableDatum state = transition.definition.initial_state;
  if (transition.filter != nullptr) {
    const NullableDatum passes = Evaluate(transition.filter);
    if (passes.isnull || !DatumGetBool(passes.value)) return state;
  }
  // Every aggregate that regions run ignores NULL.
  const NullableDatum input = transition.argument ? Evaluate(transition.argument) : NullableDatum{};
  if (input.isnull) return state;
  if (state.isnull && transition.function.fn_strict) return input;

  // The function may change its state in place.
  if (!state.isnull) {
    state.value = datumCopy(state.value, transition.state_by_value, transition.state_length);
  }
  LOCAL_FCINFO(call, 2);
  InitFunctionCallInfoData(*call, &transition.function, transition.function.fn_nargs, InvalidOid,
                           As<Node>(stand_in_), nullptr);
  call->args[0] = state;
  call->args[1] = input;
  state = {FunctionCallInvoke(call), false};
  if (!OidIsValid(transition.definition.serializer)) return state;

  InitFunctionCallInfoData(*call, &transition.serializer, 1, InvalidOid, As<Node>(stand_in_),
                           nullptr);
  call->args[0] = state;
  return {FunctionCallInvoke(call), false};
}

}  // namespace hbase_fdw
