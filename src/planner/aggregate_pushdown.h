// Plans GROUP BY, aggregates and DISTINCT as a Finalize Aggregate over a scan of partial groups.
//
// PostgreSQL asks a foreign table only for whole aggregation, so both halves are built here.
#pragma once

#include "planner/table_info.h"

namespace hbase_fdw {

void GetForeignUpperPaths(PlannerInfo* root, UpperRelationKind stage, RelOptInfo* input,
                          RelOptInfo* output, void* extra) noexcept;

}  // namespace hbase_fdw
