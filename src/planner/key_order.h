// Finds how much of a query's ORDER BY the row key's own order gives.
#pragma once

#include "planner/conditions.h"

namespace hbase_fdw {

// Returns the leading pathkeys that a scan can give, and sets the spec up to give them.
List* OrderByKey(const PlannerInfo* root, const TableInfo& table, const Conditions& conditions,
                 ScanSpec& spec) noexcept;

}  // namespace hbase_fdw
