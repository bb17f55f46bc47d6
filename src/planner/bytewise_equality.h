// Tells whether values can be grouped by their bytes alone, with no node above to look again.
#pragma once

#include "pg/postgres.h"

namespace hbase_fdw {

// Whether two values of the expression are equal, by the clause's operator, only if their bytes
// are.
bool IsEqualOnlyBytewise(const Expr* expression, const SortGroupClause* clause) noexcept;

}  // namespace hbase_fdw
