#include "executor/single_row_group.h"

#include <array>

#include "executor/aggregate_functions.h"

extern "C" {
#include <executor/executor.h>
}

namespace hbase_fdw {

struct SingleRowGroup::Transition {
  AggregateFunctions functions;
  ExprState* filter;  // or null
  List* arguments;    // ExprStates
};

SingleRowGroup::SingleRowGroup(const ScanSpec& spec, const RemoteWork& work,
                               ExprContext* context) noexcept
    : context_(context) {
  // A state is needed only until it is serialized, so it can live with the row.
  AggState* stand_in = makeNode(AggState);
  stand_in->curaggcontext = context;
  const EState* estate = context->ecxt_estate;
  for (const Expr* key : Items<Expr>(spec.group_keys)) {
    keys_ = lappend(keys_, PrepareExpression(key, estate));
  }
  for (const Aggref* aggregate : Items<Aggref>(work.aggregates)) {
    Transition transition{{aggregate->aggfnoid, aggregate->inputcollid, stand_in},
                          PrepareExpression(aggregate->aggfilter, estate),
                          NIL};
    for (const TargetEntry* argument : Items<TargetEntry>(aggregate->args)) {
      transition.arguments =
          lappend(transition.arguments, PrepareExpression(argument->expr, estate));
    }
    transitions_ = lappend(transitions_, Allocate(transition));
  }
}

void SingleRowGroup::Compute(std::span<NullableDatum> outputs) noexcept {
  auto output = outputs.begin();
  for (ExprState* key : Items<ExprState>(keys_)) *output++ = Evaluate(key);
  for (Transition* transition : Items<Transition>(transitions_)) {
    *output++ = ComputeState(*transition);
  }
}

NullableDatum SingleRowGroup::Evaluate(ExprState* expression) noexcept {
  NullableDatum result{};
  result.value = ExecEvalExpr(expression, context_, &result.isnull);
  return result;
}

NullableDatum SingleRowGroup::ComputeState(Transition& transition) noexcept {
  AggregateFunctions& functions = transition.functions;
  if (transition.filter != nullptr) {
    const NullableDatum passes = Evaluate(transition.filter);
    if (passes.isnull || !DatumGetBool(passes.value)) return functions.NewState();
  }
  std::array<NullableDatum, AggregateFunctions::kMaxArguments> arguments{};
  size_t count = 0;
  for (ExprState* argument : Items<ExprState>(transition.arguments)) {
    arguments[count++] = Evaluate(argument);
  }
  return functions.Serialize(
      functions.Advance(functions.NewState(), std::span(arguments).first(count)));
}

}  // namespace hbase_fdw
