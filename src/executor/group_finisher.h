// Merges a scan's partial groups and finalizes them, in place of a Finalize Aggregate.
//
// It keeps within the memory of a hash aggregate, and spills the rest. The planner chooses it only
// where keys, and values counted as distinct, are equal exactly if their bytes are.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/groups/column_records.h"
#include "core/groups/group_merger.h"
#include "core/groups/top_groups.h"
#include "executor/combined_states.h"
#include "executor/partial_states.h"
#include "executor/temporary_tapes.h"

namespace hbase_fdw {

class GroupFinisher {
 public:
  // Resets the context's memory for a row as it goes.
  GroupFinisher(const ScanSpec& spec, const RemoteWork& work, ExprContext* context);

  // Start comes before the groups, and Next after them all.
  void Start(std::optional<uint64_t> groups_wanted);
  [[nodiscard]] bool has_started() const { return merger_.has_value(); }
  void Add(const PageGroups& groups);
  // The remote keys, and then a state for each accumulator.
  void Add(std::span<const NullableDatum> group);
  // Stores the keys, the distinct counts and the results, or leaves the slot empty at the end.
  void Next(TupleTableSlot* slot);
  void Stop();

  [[nodiscard]] uint64_t bytes_spilled() const { return tapes_.bytes_written(); }

 private:
  template <class Key, class Bits, class State>
  void AddRecord(Key add_key, Bits add_bits, State add_state);
  void AddByColumns(const PageGroups& groups, std::span<const NarrowStates> narrow,
                    ColumnRecords records);
  void AddOne(const PageGroups& groups, std::span<const NarrowStates> narrow, size_t group);
  void MergeRecords();

  ExprContext* context_;
  GroupShape shape_;
  std::vector<Kind> kinds_;  // of the remote keys
  CombinedStates states_;
  TemporaryTapes tapes_;
  std::optional<GroupMerger> merger_;
  std::optional<TopGroups::Order> order_;
  std::optional<TopGroups> top_;
  RecordBatch records_;
  std::vector<NullableDatum> results_;
};

}  // namespace hbase_fdw
