// What SQL functions require of their caller. Each throws if it is not so.
#pragma once

#include "pg/server.h"
#include "pg/table_mapping.h"

namespace hbase_fdw {

void RefuseUnlessUpdatable(const Server& server);

TableMapping OwnedTable(Oid relation_id);
TableMapping ReadableTable(Oid relation_id);

}  // namespace hbase_fdw
