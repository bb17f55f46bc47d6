// Turns the chosen path into a ForeignScan.
#pragma once

#include "planner/table_info.h"

extern "C" {
#include <nodes/plannodes.h>
}

namespace hbase_fdw {

ForeignScan* GetForeignPlan(PlannerInfo* root, RelOptInfo* relation, Oid relation_id,
                            ForeignPath* path, List* target_list, List* conditions,
                            ::Plan* outer_plan) noexcept;

}  // namespace hbase_fdw
