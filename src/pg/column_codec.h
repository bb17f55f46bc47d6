// A column's values as bytes, in a cell or in the row key, under any encoding.
//
// These throw an Error that gives the cause alone; the caller knows the table and the row.
#pragma once

#include <string>
#include <string_view>

#include "pg/table_mapping.h"

namespace hbase_fdw {

Datum DecodeColumn(const ColumnMapping& column, std::string_view bytes);
std::string EncodeColumn(const ColumnMapping& column, Datum datum);

}  // namespace hbase_fdw
