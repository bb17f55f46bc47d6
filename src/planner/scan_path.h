// The path that returns a table's rows.
#pragma once

#include "planner/table_info.h"

namespace hbase_fdw {

void GetForeignPaths(PlannerInfo* root, RelOptInfo* relation, Oid relation_id) noexcept;

}  // namespace hbase_fdw
