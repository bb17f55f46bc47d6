// Turns the groups of a page into the partial states that PostgreSQL's Finalize Aggregate merges.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "core/vector.h"
#include "executor/plan_builder.h"

namespace hbase_fdw {

// Views the message, which must outlive it.
class PageGroups {
 public:
  PageGroups() = default;
  PageGroups(const plan::Groups& groups, const RemoteWork& work);

  [[nodiscard]] size_t size() const { return size_; }

  // Fills in a group's keys, and then a state for each accumulator.
  void Read(size_t group, std::span<NullableDatum> outputs) const;

 private:
  struct Key {
    Kind kind;
    VectorReader values;
  };
  struct State {
    const RemoteAggregate* aggregate;
    const plan::State* message;
    std::vector<VectorReader> values;
  };

  static NullableDatum BuildState(const State& state, size_t group);

  size_t size_ = 0;
  std::vector<Key> keys_;
  std::vector<State> states_;
};

}  // namespace hbase_fdw
