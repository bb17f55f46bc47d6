#include "executor/group_finisher.h"

#include <algorithm>

#include "pg/datum.h"
#include "pg/guard.h"

extern "C" {
#include <executor/executor.h>
}

namespace hbase_fdw {
namespace {

// Past this, the ranks alone would take much memory, and few groups would be left out.
constexpr uint64_t kMaxTopGroups = 100'000;

MergeRule RuleOf(const RemoteAggregate& aggregate) {
  if (aggregate.kind == plan::Accumulator::MIN) return MergeRule::kMin;
  return aggregate.kind == plan::Accumulator::MAX ? MergeRule::kMax : MergeRule::kSum;
}

NullableDatum KeyDatum(Kind kind, RecordField key) {
  if (key.tag() == RecordField::kNull) return {0, true};
  return {IsString(kind) ? ToDatum(kind, key.bytes()) : ToDatum(kind, key.integer()), false};
}

}  // namespace

GroupFinisher::GroupFinisher(const ScanSpec& spec, const RemoteWork& work, ExprContext* context)
    : context_(context),
      states_(spec, work, context),
      tapes_(context->ecxt_per_query_memory),
      results_(list_length(spec.aggregates)) {
  for (const auto* key : Items<RemoteExpression>(work.group_keys)) kinds_.push_back(key->type.kind);
  shape_.distinct_counts = list_length(spec.distinct_counts);
  shape_.keys = kinds_.size() - shape_.distinct_counts;
  for (const auto* accumulator : Items<RemoteAggregate>(work.accumulators)) {
    shape_.states.push_back(RuleOf(*accumulator));
  }
  for (const Aggref* count : Items<Aggref>(spec.distinct_counts)) {
    CallPostgres([&]() noexcept { CheckMayRun(count->aggfnoid); });
  }
  if (const int ranked = spec.ranked_aggregate; ranked != kNowhere) {
    const int other = ranked - list_length(spec.distinct_counts);
    order_ = {spec.rank_measure,
              static_cast<size_t>(other < 0 ? ranked : list_nth_int(work.state_of, other)),
              linitial_int(spec.descending) != 0};
  }
}

template <class Key, class Bits, class State>
void GroupFinisher::AddRecord(Key add_key, Bits add_bits, State add_state) {
  records_.Begin();
  for (size_t i = 0; i < shape_.keys; ++i) add_key(i);
  records_.EndKey();
  for (size_t i = shape_.keys; i < kinds_.size(); ++i) {
    add_key(i);
    add_bits(i);
  }
  for (size_t i = 0; i < shape_.states.size(); ++i) add_state(i);
  records_.End();
  if (records_.IsFull()) MergeRecords();
}

void GroupFinisher::MergeRecords() {
  merger_->Add(records_);
  records_.Clear();
  CallPostgres([&]() noexcept {
    CHECK_FOR_INTERRUPTS();
    ResetExprContext(context_);
  });
}

void GroupFinisher::Start(std::optional<uint64_t> groups_wanted) {
  top_.reset();
  if (order_ && groups_wanted && *groups_wanted <= kMaxTopGroups) {
    top_.emplace(*order_, *groups_wanted);
  }
  merger_.emplace(shape_, get_hash_memory_limit(), states_, tapes_);
  // Without GROUP BY there is a group even if there are no rows.
  const auto add_null = [&](size_t /*index*/) { records_.AddNull(); };
  if (shape_.keys == 0) AddRecord(add_null, add_null, add_null);
}

void GroupFinisher::Add(const PageGroups& groups) {
  if (groups.size() == 0) return;
  std::vector<NarrowStates> narrow;
  narrow.reserve(shape_.states.size());
  for (size_t i = 0; i < shape_.states.size(); ++i) narrow.push_back(groups.NarrowStatesOf(i));
  for (size_t first = 0; first < groups.size(); first += ColumnRecords::kMaxRecords) {
    const size_t end = std::min(first + ColumnRecords::kMaxRecords, groups.size());
    const auto are_all_narrow = [&](const NarrowStates states) {
      size_t group = first;
      while (group < end && states.Has(group)) ++group;
      return group == end;
    };
    if (std::ranges::all_of(narrow, are_all_narrow)) {
      AddByColumns(groups, narrow, {first, end - first});
    } else {
      for (size_t group = first; group < end; ++group) AddOne(groups, narrow, group);
    }
  }
}

void GroupFinisher::AddByColumns(const PageGroups& groups, std::span<const NarrowStates> narrow,
                                 ColumnRecords records) {
  for (size_t i = 0; i < shape_.keys; ++i) records.MeasureValues(groups.Keys(i));
  records.EndKey();
  for (size_t i = shape_.keys; i < kinds_.size(); ++i) {
    records.MeasureValues(groups.Keys(i));
    const VectorReader* bits = groups.BitSets(i);
    bits ? records.MeasureValues(*bits) : records.MeasureNulls();
  }
  records.MeasureStates(narrow.size());
  records.Begin(records_);
  for (size_t i = 0; i < shape_.keys; ++i) records.WriteValues(groups.Keys(i));
  for (size_t i = shape_.keys; i < kinds_.size(); ++i) {
    records.WriteValues(groups.Keys(i));
    const VectorReader* bits = groups.BitSets(i);
    bits ? records.WriteValues(*bits) : records.WriteNulls();
  }
  for (const NarrowStates& states : narrow) records.WriteStates(states);
  MergeRecords();
}

void GroupFinisher::AddOne(const PageGroups& groups, std::span<const NarrowStates> narrow,
                           size_t group) {
  const auto add_value = [&](const VectorReader::Parts& values) {
    if (values.IsNull(group)) {
      records_.AddNull();
    } else if (values.is_string) {
      records_.AddBytes(values.StringAt(group));
    } else {
      records_.AddInteger(values.integers[group]);
    }
  };
  const auto add_key = [&](size_t index) { add_value(groups.Keys(index).parts()); };
  const auto add_bits = [&](size_t index) {
    const VectorReader* bits = groups.BitSets(index);
    bits ? add_value(bits->parts()) : records_.AddNull();
  };
  const auto add_state = [&](size_t index) {
    if (narrow[index].Has(group)) {
      records_.AddState(narrow[index](group));
    } else {
      states_.Write(index, groups.StateOf(index, group), records_);
    }
  };
  AddRecord(add_key, add_bits, add_state);
}

void GroupFinisher::Add(std::span<const NullableDatum> group) {
  const auto add_key = [&](size_t index) {
    if (group[index].isnull) {
      records_.AddNull();
    } else if (const Value key = FromDatum(kinds_[index], group[index].value).value();
               IsString(kinds_[index])) {
      records_.AddBytes(std::get<std::string_view>(key));
    } else {
      records_.AddInteger(std::get<int64_t>(key));
    }
  };
  AddRecord(
      add_key, [&](size_t /*index*/) { records_.AddNull(); },
      [&](size_t index) { states_.Write(index, group[kinds_.size() + index], records_); });
}

void GroupFinisher::Next(TupleTableSlot* slot) {
  if (!records_.words().empty()) MergeRecords();
  CallPostgres([&]() noexcept { ExecClearTuple(slot); });
  std::optional<MergedGroup> group = merger_->Next();
  while (group && top_ && !top_->MayBeWanted(*group)) group = merger_->Next();
  if (!group) return;

  size_t column = 0;
  const auto store = [&](NullableDatum datum) {
    slot->tts_values[column] = datum.value;
    slot->tts_isnull[column++] = datum.isnull;
  };
  RecordField key(group->key().data());
  for (size_t i = 0; i < shape_.keys; ++i, key = key.Next()) store(KeyDatum(kinds_[i], key));
  for (size_t i = 0; i < shape_.distinct_counts; ++i) {
    store({Int64GetDatum(static_cast<int64_t>(group->DistinctCount(i))), false});
  }
  states_.Finalize(*group, results_);
  for (const NullableDatum result : results_) store(result);
  ExecStoreVirtualTuple(slot);
}

void GroupFinisher::Stop() {
  merger_.reset();
  records_.Clear();
  states_.Clear();
  tapes_.DropAll();
}

}  // namespace hbase_fdw
