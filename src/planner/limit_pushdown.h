// Uses a query's LIMIT in its scan: as a top N under ORDER BY, and otherwise to size the pages.
//
// Sort and Limit stay in the plan, so the scan may return more rows than are wanted.
#pragma once

#include "planner/table_info.h"

namespace hbase_fdw {

void PushLimit(PlannerInfo* root, const RelOptInfo* relation, ScanSpec& spec) noexcept;

}  // namespace hbase_fdw
