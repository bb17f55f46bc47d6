// What the planner knows of a table's indexes.
#pragma once

#include <cstdint>

#include "pg/postgres.h"

namespace hbase_fdw {

struct TableMapping;

struct UsableIndex {
  const char* name;
  uint64_t id;
  List* columns;  // KeyColumns: as many of its first columns as the foreign table has
};

// A UsableIndex for each that seems to be ready. It may ask HBase.
List* IndexesOf(const TableMapping& table, Oid user_id);

}  // namespace hbase_fdw
