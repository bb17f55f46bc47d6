#include "executor/group_finisher.h"

#include "pg/datum.h"
#include "pg/guard.h"

extern "C" {
#include <executor/executor.h>
}

namespace hbase_fdw {
namespace {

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
}

template <class Key, class State>
void GroupFinisher::AddRecord(Key add_key, State add_state) {
  records_.Begin();
  for (size_t i = 0; i < shape_.keys; ++i) add_key(i);
  records_.EndKey();
  for (size_t i = shape_.keys; i < kinds_.size(); ++i) add_key(i);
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

void GroupFinisher::Start() {
  merger_.emplace(shape_, get_hash_memory_limit(), states_, tapes_);
  // Without GROUP BY there is a group even if there are no rows.
  const auto add_null = [&](size_t /*index*/) { records_.AddNull(); };
  if (shape_.keys == 0) AddRecord(add_null, add_null);
}

void GroupFinisher::Add(const PageGroups& groups) {
  for (size_t group = 0; group < groups.size(); ++group) {
    const auto add_key = [&](size_t index) {
      const VectorReader& keys = groups.Keys(index);
      if (keys.IsNull(group)) {
        records_.AddNull();
      } else if (IsString(kinds_[index])) {
        records_.AddBytes(keys.StringAt(group));
      } else {
        records_.AddInteger(keys.IntegerAt(group));
      }
    };
    const auto add_state = [&](size_t index) {
      const std::optional<NarrowState> narrow = groups.NarrowStateOf(index, group);
      if (!narrow) {
        states_.Write(index, groups.StateOf(index, group), records_);
      } else if (narrow->count == 0) {
        records_.AddNull();
      } else {
        records_.AddState(*narrow);
      }
    };
    AddRecord(add_key, add_state);
  }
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
  AddRecord(add_key,
            [&](size_t index) { states_.Write(index, group[kinds_.size() + index], records_); });
}

void GroupFinisher::Next(TupleTableSlot* slot) {
  if (!records_.words().empty()) MergeRecords();
  CallPostgres([&]() noexcept { ExecClearTuple(slot); });
  const std::optional<MergedGroup> group = merger_->Next();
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
