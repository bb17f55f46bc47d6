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

// Views the message, which must outlive it.
class PageGroups {
 public:
  PageGroups() = default;
  PageGroups(const plan::Groups& groups, const RemoteWork& work);

  [[nodiscard]] size_t size() const { return size_; }

  // Fills in a group's keys, and then a state for each accumulator.
  void Read(size_t group, std::span<NullableDatum> outputs) const;

  [[nodiscard]] const VectorReader& Keys(size_t key) const { return keys_[key].values; }
  [[nodiscard]] NullableDatum StateOf(size_t accumulator, size_t group) const;
  // Nothing if the state is more than a count and a number of 64 bits.
  [[nodiscard]] std::optional<NarrowState> NarrowStateOf(size_t accumulator, size_t group) const {
    const State& state = states_[accumulator];
    const uint64_t count = state.message->counts(static_cast<int>(group));
    if (count > NarrowState::kMaxCount) return std::nullopt;
    if (count == 0 || state.values.empty()) return NarrowState{.count = count};
    const VectorReader& values = state.values.front();
    if (!state.may_be_narrow || values.IsNull(group) || values.IsWide(group) ||
        values.ScaleAt(group) > NarrowState::kMaxScale) {
      return std::nullopt;
    }
    return NarrowState{count, values.ScaleAt(group), values.IntegerAt(group)};
  }

 private:
  struct Key {
    Kind kind;
    VectorReader values;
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
