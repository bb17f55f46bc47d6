// The states that a GroupMerger leaves to PostgreSQL's combine functions, and each group's results.
#pragma once

#include <span>
#include <vector>

#include "core/groups/group_merger.h"
#include "executor/aggregate_functions.h"
#include "executor/plan_builder.h"

namespace hbase_fdw {

class CombinedStates final : public OpaqueStates {
 public:
  // Add() resets the row's memory.
  CombinedStates(const ScanSpec& spec, const RemoteWork& work, ExprContext* row_context);

  // Writes a partial state, as a Finalize Aggregate would be given it, as a field.
  void Write(size_t state, NullableDatum partial, RecordBatch& records) const;

  Group NewGroup() override;
  void Add(Group group, size_t state, RecordField partial) override;
  [[nodiscard]] size_t bytes() const override;
  void Clear() override;

  // Gives the result of each of the spec's aggregates. It can be asked only once of a group.
  void Finalize(const MergedGroup& group, std::span<NullableDatum> results);

 private:
  struct Accumulator {
    const RemoteAggregate* remote;
    AggregateFunctions* functions;
    int16 partial_length = 0;
    bool is_partial_by_value = false;
    bool is_only_summed = true;  // by aggregates whose result is the state's sum, as a numeric
  };
  struct Result {
    size_t state;
    AggregateFunctions* functions;
  };

  NullableDatum WholeState(const MergedGroup& group, size_t state);

  ExprContext* row_context_;
  ExprContext* groups_context_ = nullptr;
  AggState* stand_in_ = nullptr;
  std::vector<Accumulator> accumulators_;
  std::vector<Result> results_;
  std::vector<NullableDatum> whole_states_;
};

}  // namespace hbase_fdw
