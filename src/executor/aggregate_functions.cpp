#include "executor/aggregate_functions.h"

#include <algorithm>
#include <array>
#include <utility>

extern "C" {
#include <utils/datum.h>
}

namespace hbase_fdw {

AggregateFunctions::AggregateFunctions(Oid aggregate_id, Oid collation, AggState* node) noexcept
    : definition_(LookUpAggregate(aggregate_id)), collation_(collation), node_(node) {
  get_typlenbyval(definition_.state_type, &length_, &is_by_value_);
  for (const auto& [id, function] : {std::pair(definition_.transition, &transition_),
                                     std::pair(definition_.serializer, &serializer_),
                                     std::pair(definition_.deserializer, &deserializer_),
                                     std::pair(definition_.combiner, &combiner_),
                                     std::pair(definition_.finalizer, &finalizer_)}) {
    if (OidIsValid(id)) fmgr_info(id, function);
  }
}

NullableDatum AggregateFunctions::CopyOf(NullableDatum state) const noexcept {
  return state.isnull ? state : NullableDatum{datumCopy(state.value, is_by_value_, length_), false};
}

void AggregateFunctions::Replace(NullableDatum& state, NullableDatum next,
                                 MemoryContext memory) const noexcept {
  if (!is_by_value_ && !next.isnull && (state.isnull || next.value != state.value)) {
    MemoryContext caller = MemoryContextSwitchTo(memory);
    next = CopyOf(next);
    MemoryContextSwitchTo(caller);
    if (!state.isnull) pfree(DatumGetPointer(state.value));
  }
  state = next;
}

// A function that the aggregate lacks leaves the value as it is.
NullableDatum AggregateFunctions::Call(FmgrInfo& function, NullableDatum first,
                                       std::span<const NullableDatum> others) noexcept {
  if (!OidIsValid(function.fn_oid) || (first.isnull && function.fn_strict)) return first;
  LOCAL_FCINFO(call, 1 + kMaxArguments);
  InitFunctionCallInfoData(*call, &function, static_cast<short>(1 + others.size()), collation_,
                           As<Node>(node_), nullptr);
  call->args[0] = first;
  std::ranges::copy(others, &call->args[1]);
  const Datum result = FunctionCallInvoke(call);
  return {result, call->isnull};
}

NullableDatum AggregateFunctions::Fold(FmgrInfo& function, NullableDatum state,
                                       std::span<const NullableDatum> inputs) noexcept {
  if (std::ranges::any_of(inputs, &NullableDatum::isnull)) return state;
  // With no initial state, a strict function starts from the first input.
  if (state.isnull && function.fn_strict) return inputs.front();
  return Call(function, state, inputs);
}

NullableDatum AggregateFunctions::Advance(NullableDatum state,
                                          std::span<const NullableDatum> arguments) noexcept {
  return Fold(transition_, state, arguments);
}

NullableDatum AggregateFunctions::Serialize(NullableDatum state) noexcept {
  return Call(serializer_, state);
}

NullableDatum AggregateFunctions::Combine(NullableDatum state, NullableDatum serialized) noexcept {
  // A deserializer's second argument is there only to keep SQL from calling it.
  const std::array unused = {NullableDatum{}};
  return Fold(combiner_, state, std::array{Call(deserializer_, serialized, unused)});
}

NullableDatum AggregateFunctions::Finalize(NullableDatum state) noexcept {
  return Call(finalizer_, state);
}

}  // namespace hbase_fdw
