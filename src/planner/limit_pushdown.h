// Uses a query's LIMIT in its scan: as a top N under ORDER BY, and otherwise to size the pages.
//
// Sort and Limit stay in the plan, so the scan may return more rows than are wanted.
#pragma once

#include "planner/conditions.h"

namespace hbase_fdw {

// Expressions that add up to the query's LIMIT and OFFSET, or NIL if a scan cannot know them.
List* RowsWanted(const PlannerInfo* root) noexcept;

// `pathkeys` is the order in which the scan returns rows, if it has one.
void PushLimit(const PlannerInfo* root, const TableInfo& table, const Conditions& conditions,
               const List* pathkeys, ScanSpec& spec) noexcept;

}  // namespace hbase_fdw
