// Finds the parts of an expression that have one value for a whole scan: literals, parameters and
// STABLE functions of them. The executor evaluates those, and regions see only the values.
#pragma once

#include "pg/postgres.h"

namespace hbase_fdw {

bool IsRowIndependent(const void* expression) noexcept;

// The largest such parts, other than literals. `expressions` may be a List.
List* RowIndependentParts(const void* expressions) noexcept;

// The numbers of the parameters in it that subqueries and rescans set.
Bitmapset* ExecutorParametersOf(const void* expression) noexcept;

}  // namespace hbase_fdw
