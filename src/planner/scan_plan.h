// Turns the chosen path into a ForeignScan.
#pragma once

#include "planner/table_info.h"

extern "C" {
#include <nodes/plannodes.h>
}

namespace hbase_fdw {

// The fdw_private of a path. `extra_conditions` has RestrictInfos beyond the table's own and those
// of the path's parameterization, or else the HAVING of a scan that finishes groups.
List* PathPrivate(const TableInfo& table, const ScanSpec& spec,
                  List* extra_conditions = NIL) noexcept;

ForeignScan* GetForeignPlan(PlannerInfo* root, RelOptInfo* relation, Oid relation_id,
                            ForeignPath* path, List* target_list, List* scan_clauses,
                            ::Plan* outer_plan) noexcept;

}  // namespace hbase_fdw
