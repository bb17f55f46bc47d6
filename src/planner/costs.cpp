#include "planner/costs.h"

#include <algorithm>

extern "C" {
#include <optimizer/cost.h>
#include <optimizer/optimizer.h>
#include <utils/selfuncs.h>
}

namespace hbase_fdw {
namespace {

// Regions work at once, and on columns, so a row costs less there than in a heap.
constexpr Cost kRegionRowCost = 0.008;
// Reading in order leaves most regions waiting, and only HBase's scanner reads backwards.
constexpr Cost kAscendingRowCost = 0.016;
constexpr Cost kDescendingRowCost = 0.5;
constexpr Cost kSentRowCost = 0.03;
// A plain scan sends every cell, each with its own copy of the key.
constexpr Cost kPlainRowCost = 0.4;
constexpr Cost kGetCost = 2;
constexpr Cost kIndexLookupCost = 50;
constexpr Cost kEntryCost = 0.06;
// A region seeks to the row, and reads a block for it alone.
constexpr Cost kIndexedRowCost = 0.6;
// The first calls of merged streams overlap.
constexpr Cost kStreamCost = 10;
// A group arrives once from each page that meets it.
constexpr double kCopiesOfGroup = 4;

Cost ReadRowCost(const ScanSpec& spec) {
  if (spec.operation == Operation::kLookup) return kGetCost;
  if (spec.key_order == KeyOrder::kDescending) return kDescendingRowCost;
  if (!spec.pushdown) return kPlainRowCost;
  return spec.key_order == KeyOrder::kAscending ? kAscendingRowCost : kRegionRowCost;
}

}  // namespace

Cost CostOfRanges(double rows) { return rows * kRegionRowCost; }

Cost CostByIndex(double entries, double rows) {
  return kIndexLookupCost + (entries * kEntryCost) + (rows * kIndexedRowCost);
}

Estimate EstimateRead(PlannerInfo* root, const ScanSpec& spec,
                      const Conditions& conditions) noexcept {
  const double matching = conditions.RowsPassingRemote();
  double sent = matching;
  double groups = 0;
  if (spec.operation == Operation::kAggregate) {
    groups = estimate_num_groups(root, spec.group_keys, matching, nullptr, nullptr);
    sent = std::min(matching, groups * kCopiesOfGroup);
  } else if (spec.sort_keys != NIL && root->limit_tuples > 0) {
    sent = std::min(matching, root->limit_tuples);
  }
  const double rows =
      clamp_row_est(conditions.RowsPassing() * (spec.repeats_groups ? 1 : sent / matching));

  QualCost local;
  cost_qual_eval(&local, conditions.local(), root);
  const Cost reading = conditions.uses_index()
                           ? CostByIndex(conditions.EntriesRead(), conditions.RowsRead())
                           : conditions.RowsRead() * ReadRowCost(spec);
  const Cost first_row = kRoundTripCost + (spec.stream_count - 1) * kStreamCost + local.startup;
  return {rows, groups, first_row + (spec.operation == Operation::kAggregate ? reading : 0),
          first_row + reading + sent * (kSentRowCost + local.per_tuple)};
}

}  // namespace hbase_fdw
