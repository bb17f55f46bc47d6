// Plans GROUP BY, aggregates and DISTINCT as a Finalize Aggregate over a scan of partial groups.
//
// This is for a query on one table, all of whose conditions, keys and aggregates can be shipped.
// PostgreSQL asks a foreign table only for whole aggregation, so both halves are built here; for a
// partition it asks for the partial half, and finalizes that together with the other partitions'.
//
// Where groups are many, or count(DISTINCT) has regions group by its values too, the scan finalizes
// them itself if their keys are equal only bytewise; see executor/group_finisher.h.
#pragma once

#include "planner/conditions.h"

namespace hbase_fdw {

// Whether the query's grouping will be planned this way.
bool CanShipWholeGrouping(PlannerInfo* root, const TableInfo& table,
                          const Conditions& conditions) noexcept;

void GetForeignUpperPaths(PlannerInfo* root, UpperRelationKind stage, RelOptInfo* input,
                          RelOptInfo* output, void* extra) noexcept;

}  // namespace hbase_fdw
