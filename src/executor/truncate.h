// TRUNCATE, which has HBase empty whole tables.
#pragma once

#include "pg/postgres.h"

namespace hbase_fdw {

// Of Relations. It refuses them all if it must refuse one.
void TruncateTables(const List* relations);

}  // namespace hbase_fdw
