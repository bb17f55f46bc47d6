// Turns the groups of a page into the partial states that PostgreSQL's Finalize Aggregate merges.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "core/groups/records.h"
#include "core/vector.h"
#include "executor/plan_builder.h"

namespace hbase_fdw {

NullableDatum PartialState(const RemoteAggregate& aggregate, NarrowState state);

// Those of an accumulator's states that are no more than a count and a number of 64 bits.
struct NarrowStates {
  const uint64_t* counts;
  std::optional<VectorReader::Parts> values;  // none for a count
  bool may_be_narrow;                         // whether a value can be

  [[nodiscard]] bool Has(size_t group) const {
    if (counts[group] > NarrowState::kMaxCount) return false;
    return counts[group] == 0 || !values ||
           (may_be_narrow && !values->IsNull(group) && !values->IsWide(group) &&
            values->ScaleAt(group) <= NarrowState::kMaxScale);
  }
  NarrowState operator()(size_t group) const {
    if (counts[group] == 0 || !values) return {.count = counts[group]};
    return {counts[group], values->ScaleAt(group), values->integers[group]};
  }
};

// Views the message, which must outlive it.
class PageGroups {
 public:
  PageGroups() = default;
  PageGroups(const plan::Groups& groups, const RemoteWork& work);

  [[nodiscard]] size_t size() const { return size_; }

  // Fills in a group's keys, and then a state for each accumulator.
  void Read(size_t group, std::span<NullableDatum> outputs) const;

  [[nodiscard]] const VectorReader& Keys(size_t key) const { return keys_[key].values; }
  // Null unless the key is one of RemoteWork::bit_set_keys.
  [[nodiscard]] const VectorReader* BitSets(size_t key) const {
    const std::optional<VectorReader>& bits = keys_[key].bit_sets;
    return bits ? &*bits : nullptr;
  }
  [[nodiscard]] NullableDatum StateOf(size_t accumulator, size_t group) const;
  [[nodiscard]] NarrowStates NarrowStatesOf(size_t accumulator) const;

 private:
  struct Key {
    Kind kind;
    VectorReader values;
    std::optional<VectorReader> bit_sets = std::nullopt;
  };
  struct State {
    const RemoteAggregate* aggregate;
    const plan::State* message;
    std::vector<VectorReader> values;
    bool may_be_narrow;
  };

  size_t size_ = 0;
  std::vector<Key> keys_;
  std::vector<State> states_;
  mutable std::vector<Value> values_;  // kept, since it is needed for every state
};

}  // namespace hbase_fdw
