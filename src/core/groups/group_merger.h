// Merges partial groups, and gives each key exactly once. What does not fit in memory is spilled.
//
// A record has the group's keys, a value and its bits (see DistinctValues) for each count of
// distinct values, and then the states. Any of these may be NULL, which for a state means no input,
// as a count of 0 does. Keys and values are equal only if their bytes are.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/groups/distinct_values.h"
#include "core/groups/record_spill.h"
#include "core/groups/record_table.h"

namespace hbase_fdw {

// How the values of two narrow states make one. Their counts are always added.
enum class MergeRule : uint8_t { kSum, kMin, kMax };

struct GroupShape {
  size_t keys = 0;
  size_t distinct_counts = 0;
  std::vector<MergeRule> states;
};

// Merges what the merger cannot: states that are opaque to it, and sums that outgrow 64 bits.
class OpaqueStates {
 public:
  using Group = uintptr_t;  // never 0 or 1

  virtual ~OpaqueStates() = default;
  virtual Group NewGroup() = 0;
  virtual void Add(Group group, size_t state, RecordField partial) = 0;
  [[nodiscard]] virtual size_t bytes() const = 0;
  virtual void Clear() = 0;
};

class MergedGroup {
 public:
  MergedGroup(Words key, const GroupShape& shape)
      : key_(key), distinct_counts_(shape.distinct_counts) {}

  [[nodiscard]] Words key() const { return key_; }
  [[nodiscard]] uint64_t DistinctCount(size_t index) const { return payload()[CountAt(index)]; }
  // A state is the merger's part of it, together with the opaque part if the group has one.
  [[nodiscard]] NarrowState State(size_t index) const {
    return NarrowState::Load(payload() + StateAt(distinct_counts_, index));
  }
  [[nodiscard]] OpaqueStates::Group opaque() const { return *payload(); }  // or 0

  static constexpr size_t CountAt(size_t index) { return 1 + index; }
  static constexpr size_t StateAt(size_t distinct_counts, size_t index) {
    return CountAt(distinct_counts) + (index * kNarrowStateWords);
  }

 private:
  [[nodiscard]] const Word* payload() const { return key_.data() + key_.size(); }

  Words key_;
  size_t distinct_counts_;
};

class GroupMerger {
 public:
  GroupMerger(GroupShape shape, size_t max_bytes, OpaqueStates& opaque, Tapes& tapes);
  GroupMerger(const GroupMerger&) = delete;
  GroupMerger& operator=(const GroupMerger&) = delete;
  ~GroupMerger() = default;

  void Add(const RecordBatch& records);
  // Ends the input. The group is valid until the next call.
  std::optional<MergedGroup> Next();

 private:
  [[nodiscard]] size_t StateAt(size_t index) const {
    return MergedGroup::StateAt(shape_.distinct_counts, index);
  }
  void Merge(Record record, RecordTable::Place payload);
  void MergeOpaquely(Words key, Word& opaque, size_t state, RecordField partial);
  void Evict(const MergedGroup& group);
  void BeginEvicted(Words key);
  void SpillEvicted();
  void EndPass();

  const GroupShape shape_;
  OpaqueStates& opaque_;
  RecordTable groups_;
  RecordSpill spill_;
  std::vector<DistinctValues> distinct_values_;
  bool has_opaque_group_ = false;
  RecordBatch evicted_;
  std::optional<RecordTable::Place> next_;  // once the input has ended
};

}  // namespace hbase_fdw
