#include "core/groups/group_merger.h"

#include <algorithm>
#include <utility>

namespace hbase_fdw {
namespace {

// In place of a group's opaque part, if there was no room for one. What the group could not merge
// is spilled at once, and the rest of it follows at the end of the pass.
constexpr Word kEvicted = 1;

// False on overflow.
bool Rescale(int64_t& value, unsigned from, unsigned to) {
  for (; from < to; ++from) {
    if (__builtin_mul_overflow(value, 10, &value)) return false;
  }
  return true;
}

// False, with nothing changed, if the result would not be narrow.
[[gnu::always_inline]] inline bool MergeNarrow(MergeRule rule, NarrowState partial, Word* stored) {
  if (partial.count == 0) return true;
  NarrowState total = NarrowState::Load(stored);
  const uint64_t count = total.count + partial.count;
  if (count > NarrowState::kMaxCount) return false;
  // The scales agree, or there is no input yet and the value is 0. Which of the two is a toss-up.
  const bool is_aligned = (total.scale ^ partial.scale) * total.count == 0;
  if (rule == MergeRule::kSum && is_aligned) [[likely]] {
    if (__builtin_add_overflow(total.value, partial.value, &total.value)) return false;
    total.scale = partial.scale;
  } else if (total.count == 0) {
    total = partial;
  } else {
    const unsigned scale = std::max(total.scale, partial.scale);
    int64_t old_value = total.value;
    int64_t new_value = partial.value;
    if (!Rescale(old_value, total.scale, scale) || !Rescale(new_value, partial.scale, scale)) {
      return false;
    }
    if (rule == MergeRule::kSum) {
      if (__builtin_add_overflow(old_value, new_value, &total.value)) return false;
      total.scale = scale;
    } else if (rule == MergeRule::kMin ? new_value < old_value : new_value > old_value) {
      total = partial;
    }
  }
  total.count = count;
  total.Store(stored);
  return true;
}

}  // namespace

GroupMerger::GroupMerger(GroupShape shape, size_t max_bytes, OpaqueStates& opaque, Tapes& tapes)
    : shape_(std::move(shape)),
      opaque_(opaque),
      groups_(StateAt(shape_.states.size()), max_bytes / (1 + shape_.distinct_counts)),
      spill_(tapes) {
  distinct_values_.reserve(shape_.distinct_counts);
  for (size_t i = 0; i < shape_.distinct_counts; ++i) {
    distinct_values_.emplace_back(groups_, max_bytes / (1 + shape_.distinct_counts), tapes);
  }
}

void GroupMerger::Add(const RecordBatch& records) {
  groups_.FindAll(records, [&](Record record, RecordTable::Place payload) {
    if (payload == RecordTable::kNoRoom) {
      spill_.Write(record, groups_.Hash(record.key()));
    } else {
      Merge(record, payload);
    }
  });
}

[[gnu::always_inline]] inline void GroupMerger::Merge(Record record, RecordTable::Place payload) {
  Word* group = groups_.At(payload);
  RecordField field = record.AfterKey();
  for (size_t i = 0; i < shape_.distinct_counts; ++i) {
    const RecordField bits = field.Next();
    if (field.tag() == RecordField::kValue) {
      distinct_values_[i].Add(payload + MergedGroup::CountAt(i), field, bits);
    } else if (field.tag() == RecordField::kNarrowState) {
      group[MergedGroup::CountAt(i)] += field.state().value;  // from Evict
    }
    field = bits.Next();
  }
  for (size_t i = 0; i < shape_.states.size(); ++i, field = field.Next()) {
    if (field.tag() == RecordField::kNull) continue;
    if (field.tag() == RecordField::kOpaqueState ||
        !MergeNarrow(shape_.states[i], field.state(), group + StateAt(i))) {
      MergeOpaquely(record.key(), *group, i, field);
    }
  }
}

void GroupMerger::MergeOpaquely(Words key, Word& opaque, size_t state, RecordField partial) {
  if (opaque == 0) {
    const bool is_first = !std::exchange(has_opaque_group_, true);
    opaque = is_first || groups_.IsWithinLimit() ? opaque_.NewGroup() : kEvicted;
  }
  if (opaque != kEvicted) {
    opaque_.Add(opaque, state, partial);
    groups_.set_other_bytes(opaque_.bytes());
    return;
  }
  BeginEvicted(key);
  for (size_t i = 0; i < 2 * shape_.distinct_counts; ++i) evicted_.AddNull();
  for (size_t i = 0; i < shape_.states.size(); ++i) {
    if (i == state) {
      evicted_.AddWords(partial.words());
    } else {
      evicted_.AddNull();
    }
  }
  SpillEvicted();
}

void GroupMerger::Evict(const MergedGroup& group) {
  BeginEvicted(group.key());
  for (size_t i = 0; i < shape_.distinct_counts; ++i) {
    evicted_.AddState({.value = static_cast<int64_t>(group.DistinctCount(i))});
    evicted_.AddNull();
  }
  for (size_t i = 0; i < shape_.states.size(); ++i) {
    if (group.State(i).count == 0) {
      evicted_.AddNull();
    } else {
      evicted_.AddState(group.State(i));
    }
  }
  SpillEvicted();
}

void GroupMerger::BeginEvicted(Words key) {
  evicted_.Clear();
  evicted_.Begin();
  evicted_.AddWords(key);
  evicted_.EndKey();
}

void GroupMerger::SpillEvicted() {
  evicted_.End();
  const Record record = evicted_.begin();
  spill_.Write(record, groups_.Hash(record.key()));
}

void GroupMerger::EndPass() {
  for (DistinctValues& values : distinct_values_) values.Finish();
  next_ = RecordTable::kFirst;
}

std::optional<MergedGroup> GroupMerger::Next() {
  if (!next_) EndPass();
  while (true) {
    while (*next_ < groups_.end()) {
      const Word* key = groups_.At(*next_);
      size_t key_words = 0;
      for (size_t i = 0; i < shape_.keys; ++i)
        key_words += RecordField(key + key_words).words().size();
      *next_ += key_words + StateAt(shape_.states.size());
      const MergedGroup group({key, key_words}, shape_);
      if (group.opaque() != kEvicted) return group;
      Evict(group);
    }
    if (!spill_.NextPartition()) return std::nullopt;
    groups_.Clear();
    opaque_.Clear();
    has_opaque_group_ = false;
    while (const RecordBatch* records = spill_.Read()) Add(*records);
    EndPass();
  }
}

}  // namespace hbase_fdw
