#include "executor/combined_states.h"

#include "executor/partial_states.h"
#include "pg/datum.h"
#include "pg/guard.h"

extern "C" {
#include <executor/executor.h>
#include <utils/datum.h>
#include <utils/fmgroids.h>
#include <utils/memutils.h>
}

namespace hbase_fdw {
namespace {

NullableDatum* StatesOf(OpaqueStates::Group group) {
  return reinterpret_cast<NullableDatum*>(group);
}

}  // namespace

CombinedStates::CombinedStates(const ScanSpec& spec, const RemoteWork& work,
                               ExprContext* row_context)
    : row_context_(row_context), whole_states_(list_length(work.accumulators)) {
  CallPostgres([&]() noexcept {
    groups_context_ = CreateWorkExprContext(row_context->ecxt_estate);
    stand_in_ = makeNode(AggState);
  });
  for (int i = 0; i < list_length(spec.aggregates); ++i) {
    const auto* aggregate = Nth<Aggref>(spec.aggregates, i);
    const int state = list_nth_int(work.state_of, i);
    AggregateFunctions* functions = CallPostgres([&]() noexcept {
      CheckMayRun(aggregate->aggfnoid);
      return Allocate(AggregateFunctions(aggregate->aggfnoid, aggregate->inputcollid, stand_in_));
    });
    results_.push_back({static_cast<size_t>(state), functions});
    if (state == std::ssize(accumulators_)) {
      accumulators_.push_back({Nth<RemoteAggregate>(work.accumulators, state), functions});
    }
    Accumulator& accumulator = accumulators_.at(state);
    accumulator.is_only_summed &=
        aggregate->aggfnoid == F_SUM_NUMERIC || aggregate->aggfnoid == F_SUM_INT8;
    CallPostgres([&]() noexcept {
      get_typlenbyval(aggregate->aggtranstype == INTERNALOID ? BYTEAOID : aggregate->aggtranstype,
                      &accumulator.partial_length, &accumulator.is_partial_by_value);
    });
  }
}

void CombinedStates::Write(size_t state, NullableDatum partial, RecordBatch& records) const {
  const Accumulator& accumulator = accumulators_[state];
  if (partial.isnull) {
    records.AddNull();
  } else if (accumulator.is_partial_by_value) {
    records.AddBytes({reinterpret_cast<const char*>(&partial.value), sizeof(Datum)},
                     RecordField::kOpaqueState);
  } else {
    const size_t size = CallPostgres([&]() noexcept {
      if (accumulator.partial_length == -1) {
        partial.value = PointerGetDatum(PG_DETOAST_DATUM_PACKED(partial.value));
      }
      return datumGetSize(partial.value, false, accumulator.partial_length);
    });
    records.AddBytes({DatumGetPointer(partial.value), size}, RecordField::kOpaqueState);
  }
}

OpaqueStates::Group CombinedStates::NewGroup() {
  return CallPostgres([&]() noexcept {
    MemoryContext caller = MemoryContextSwitchTo(groups_context_->ecxt_per_tuple_memory);
    auto* states = As<NullableDatum>(palloc(accumulators_.size() * sizeof(NullableDatum)));
    for (size_t i = 0; i < accumulators_.size(); ++i) {
      states[i] = accumulators_[i].functions->NewState();
    }
    MemoryContextSwitchTo(caller);
    return reinterpret_cast<Group>(states);
  });
}

void CombinedStates::Add(Group group, size_t state, RecordField partial) {
  const Accumulator& accumulator = accumulators_[state];
  NullableDatum datum{PointerGetDatum(partial.bytes().data()), false};
  if (partial.tag() == RecordField::kNarrowState) {
    datum = PartialState(*accumulator.remote, partial.state());
  } else if (accumulator.is_partial_by_value) {
    datum.value = partial.integer();
  }
  stand_in_->curaggcontext = groups_context_;
  CallPostgres([&]() noexcept {
    NullableDatum& total = StatesOf(group)[state];
    accumulator.functions->Replace(total, accumulator.functions->Combine(total, datum),
                                   groups_context_->ecxt_per_tuple_memory);
    ResetExprContext(row_context_);
  });
}

size_t CombinedStates::bytes() const {
  return groups_context_->ecxt_per_tuple_memory->mem_allocated;
}

void CombinedStates::Clear() {
  CallPostgres([&]() noexcept { ResetExprContext(groups_context_); });
}

NullableDatum CombinedStates::WholeState(const MergedGroup& group, size_t state) {
  const Accumulator& accumulator = accumulators_[state];
  const NullableDatum partial = PartialState(*accumulator.remote, group.State(state));
  return CallPostgres([&]() noexcept {
    return accumulator.functions->Combine(
        group.opaque() != 0 ? StatesOf(group.opaque())[state] : accumulator.functions->NewState(),
        partial);
  });
}

void CombinedStates::Finalize(const MergedGroup& group, std::span<NullableDatum> results) {
  // A numeric's state costs several times as much to build and finalize as the sum itself.
  const auto is_sum = [&](size_t state) {
    return accumulators_[state].is_only_summed && group.opaque() == 0;
  };
  stand_in_->curaggcontext = row_context_;
  for (size_t i = 0; i < accumulators_.size(); ++i) {
    if (!is_sum(i)) whole_states_[i] = WholeState(group, i);
  }
  auto output = results.begin();
  for (const Result& result : results_) {
    if (!is_sum(result.state)) {
      *output++ = CallPostgres(
          [&]() noexcept { return result.functions->Finalize(whole_states_[result.state]); });
    } else if (const NarrowState sum = group.State(result.state); sum.count == 0) {
      *output++ = {0, true};
    } else {
      *output++ = {ToDatum(plan::Type::NUMERIC,
                           Decimal::FromUnscaled(sum.value, static_cast<int32_t>(sum.scale))),
                   false};
    }
  }
}

}  // namespace hbase_fdw
