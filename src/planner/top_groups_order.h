// Tells a scan that finalizes its groups which of them the query's ORDER BY and LIMIT can want.
#pragma once

#include "planner/table_info.h"

namespace hbase_fdw {

// `target` is what the groups must give. They must have no HAVING.
void RankGroups(const PlannerInfo* root, const PathTarget* target, ScanSpec& spec) noexcept;

}  // namespace hbase_fdw
