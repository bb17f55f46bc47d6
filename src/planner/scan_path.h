// The paths that scan a table: whole, in the key's order, and once for each row of a join.
#pragma once

#include "planner/conditions.h"

namespace hbase_fdw {

// The scan that returns the rows which pass.
ScanSpec RowScan(const TableInfo& table, const Conditions& conditions);

void GetForeignPaths(PlannerInfo* root, RelOptInfo* relation, Oid relation_id) noexcept;

}  // namespace hbase_fdw
