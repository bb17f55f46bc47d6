#include "planner/remote_aggregate.h"

#include <algorithm>
#include <array>

#include "pg/aggregate_catalog.h"
#include "pg/versions.h"

extern "C" {
#include <access/transam.h>
#include <utils/fmgroids.h>
#include <utils/regproc.h>
}

namespace hbase_fdw {
namespace {

using plan::Accumulator;

struct KnownTransition {
  Oid function;
  Accumulator::Kind kind;
  StateFormat format;
};

// Keyed by transition function, since aggregates that share one share a state: avg's must also
// serve stddev.
constexpr auto kTransitions = std::to_array<KnownTransition>({
    {F_INT8INC, Accumulator::COUNT, StateFormat::kCount},
    {F_INT8INC_ANY, Accumulator::COUNT, StateFormat::kCount},
    {F_INT8INC_FLOAT8_FLOAT8, Accumulator::COUNT, StateFormat::kCount},
    {F_INT2_SUM, Accumulator::EXACT_SUM, StateFormat::kInt8Sum},
    {F_INT4_SUM, Accumulator::EXACT_SUM, StateFormat::kInt8Sum},
    {F_INT2_AVG_ACCUM, Accumulator::EXACT_SUM, StateFormat::kInt8Array},
    {F_INT4_AVG_ACCUM, Accumulator::EXACT_SUM, StateFormat::kInt8Array},
    {F_INT8_AVG_ACCUM, Accumulator::EXACT_SUM, StateFormat::kIntegerInternal},
    {F_NUMERIC_AVG_ACCUM, Accumulator::EXACT_SUM, StateFormat::kNumericInternal},
    {F_INT2_ACCUM, Accumulator::EXACT_SQUARES, StateFormat::kIntegerInternal},
    {F_INT4_ACCUM, Accumulator::EXACT_SQUARES, StateFormat::kIntegerInternal},
    {F_INT8_ACCUM, Accumulator::EXACT_SQUARES, StateFormat::kNumericInternal},
    {F_NUMERIC_ACCUM, Accumulator::EXACT_SQUARES, StateFormat::kNumericInternal},
    {F_FLOAT4PL, Accumulator::FLOAT_SUM, StateFormat::kValue},
    {F_FLOAT8PL, Accumulator::FLOAT_SUM, StateFormat::kValue},
    {F_FLOAT4_ACCUM, Accumulator::FLOAT_MOMENTS, StateFormat::kFloat8Array},
    {F_FLOAT8_ACCUM, Accumulator::FLOAT_MOMENTS, StateFormat::kFloat8Array},
    {F_FLOAT8_REGR_ACCUM, Accumulator::FLOAT_REGRESSION, StateFormat::kFloat8Array},
    {F_INT2AND, Accumulator::BIT_AND, StateFormat::kValue},
    {F_INT4AND, Accumulator::BIT_AND, StateFormat::kValue},
    {F_INT8AND, Accumulator::BIT_AND, StateFormat::kValue},
    {F_INT2OR, Accumulator::BIT_OR, StateFormat::kValue},
    {F_INT4OR, Accumulator::BIT_OR, StateFormat::kValue},
    {F_INT8OR, Accumulator::BIT_OR, StateFormat::kValue},
    {F_INT2XOR, Accumulator::BIT_XOR, StateFormat::kValue},
    {F_INT4XOR, Accumulator::BIT_XOR, StateFormat::kValue},
    {F_INT8XOR, Accumulator::BIT_XOR, StateFormat::kValue},
    {F_INTERVAL_PL, Accumulator::INTERVAL_SUM, StateFormat::kIntervalSum},
    {kIntervalMeanTransition, Accumulator::INTERVAL_SUM,
     kIntervalStateIsInternal ? StateFormat::kIntervalInternal : StateFormat::kIntervalArray},
});

// Of kind KIND_UNSPECIFIED if regions do not have it.
KnownTransition TransitionOf(Oid aggregate_id) noexcept {
  // A user's aggregate may use a known transition function from another initial state.
  if (aggregate_id >= FirstGenbkiObjectId) return {};
  const AggregateDefinition definition = LookUpAggregate(aggregate_id);
  // min, max, bool_and and bool_or give the first value in some operator's order.
  if (OidIsValid(definition.sort_operator)) {
    const bool is_least = ComparisonOf(definition.sort_operator) == plan::LESS;
    return {definition.transition, is_least ? Accumulator::MIN : Accumulator::MAX,
            StateFormat::kValue};
  }
  const auto* known =
      std::ranges::find(kTransitions, definition.transition, &KnownTransition::function);
  return known == kTransitions.end() ? KnownTransition{} : *known;
}

}  // namespace

RemoteAggregate* TranslateAggregate(Translator& translator, const Aggref* aggregate) noexcept {
  const KnownTransition transition = TransitionOf(aggregate->aggfnoid);
  if (transition.kind == Accumulator::KIND_UNSPECIFIED) {
    return translator.Refuse(
        psprintf("Regions do not run the aggregate %s.", format_procedure(aggregate->aggfnoid)));
  }
  if (aggregate->aggdistinct != NIL || aggregate->aggorder != NIL) {
    return translator.Refuse("Regions do not run aggregates with DISTINCT or ORDER BY.");
  }
  RemoteAggregate remote{transition.kind, transition.format, nullptr, nullptr};
  if (aggregate->args != NIL) {
    const Expr* argument = Nth<TargetEntry>(aggregate->args, 0)->expr;
    const bool orders = remote.kind == Accumulator::MIN || remote.kind == Accumulator::MAX;
    remote.argument = orders ? translator.TranslateOrdered(argument, aggregate->inputcollid)
                             : translator.Translate(argument);
    if (remote.argument == nullptr) return nullptr;
  }
  if (list_length(aggregate->args) > 1) {
    remote.second_argument = translator.Translate(Nth<TargetEntry>(aggregate->args, 1)->expr);
    if (remote.second_argument == nullptr) return nullptr;
  }
  if (aggregate->aggfilter != nullptr) {
    remote.filter = translator.Translate(aggregate->aggfilter);
    if (remote.filter == nullptr) return nullptr;
  }
  return Allocate(remote);
}

}  // namespace hbase_fdw
