// Runs after each CREATE or ALTER of a table.
//
// A validator sees one list of options at a time, so a definition is checked as a whole only here.
// And names are the defaults for qualifiers and HBase tables, so a RENAME pins the old name.
#pragma once

#include "pg/postgres.h"

namespace hbase_fdw {

void AfterDdl(const Node* statement);

}  // namespace hbase_fdw
