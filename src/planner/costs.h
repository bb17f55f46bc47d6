// The rows and the cost of a read, in PostgreSQL's units, in which a heap's row costs about 0.02.
#pragma once

#include "planner/conditions.h"

namespace hbase_fdw {

inline constexpr Cost kRoundTripCost = 100;

struct Estimate {
  double rows;    // that the scan returns
  double groups;  // how many distinct ones there are among them, if it groups
  Cost startup;
  Cost total;
};

// Of finding rows, in no order.
Cost CostOfRanges(double rows);
Cost CostByIndex(double entries, double rows);

Estimate EstimateRead(PlannerInfo* root, const ScanSpec& spec,
                      const Conditions& conditions) noexcept;

}  // namespace hbase_fdw
