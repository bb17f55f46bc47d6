// What a user is told of OpenTSDB's data that cannot be read.
//
// With `conceals_data`, these show no key, no name and no bytes.
#pragma once

#include <cstdint>
#include <string_view>

#include "client/error.h"
#include "executor/opentsdb/uid_names.h"
#include "pg/table_mapping.h"

namespace hbase_fdw {

Error UndecodedColumn(const TableMapping& table, const ColumnMapping& column, const Error& cause,
                      bool conceals_data);
Error CorruptRow(const TableMapping& table, std::string_view key, std::string_view fault,
                 bool conceals_data);
Error ConflictingValues(const TableMapping& table, UidNames& names, std::string_view key,
                        int64_t millis, bool conceals_data);

}  // namespace hbase_fdw
