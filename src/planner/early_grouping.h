// Has the regions group a table's rows below whatever they cannot run themselves: a join, a local
// condition, a function that they lack, a DISTINCT aggregate, grouping sets or a percentile.
//
// The regions group by every input that the rest of the query needs, so that rest treats all rows
// of a group alike, and can run once for the group. The scan's tuple is the table's columns, then a
// flag, then the keys that are expressions, and the partial states. The query is rewritten, before
// its joins are planned, so that
//  - an expression that the regions computed reads CASE WHEN flag THEN key ELSE expression END;
//  - an aggregate that they started reads hbase_fdw_merge(aggregate, flag, state, arguments).
// An ordinary row, with a NULL flag, is therefore as good an input as a group. That covers a row
// which was handed back, whose errors PostgreSQL then meets only if it survives the joins; a row
// which an outer join fills with NULLs; and a path that looks rows up by key.
//
// Other aggregates run locally on the keys. If any of them counts duplicates, the scan returns each
// group once for each of its rows.
#pragma once

#include "planner/conditions.h"

namespace hbase_fdw {

// Sets the table's early_grouping, or its grouping_refusal, or neither if there is nothing to do.
void GroupEarly(PlannerInfo* root, TableInfo& table, const Conditions& conditions) noexcept;

}  // namespace hbase_fdw
