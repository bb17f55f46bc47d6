// From one column's options to its place in HBase. Errors name the column and the table.
#pragma once

#include <fmt/format.h>

#include "client/error.h"
#include "pg/options.h"
#include "pg/table_mapping.h"

namespace hbase_fdw {

struct CatalogColumn {
  AttrNumber number;
  const char* name;
  Oid type_id;
  int32 type_modifier;
  const List* options;
};

// Runs a step, and has its errors name the column and the table.
template <class F>
auto Naming(const CatalogColumn& column, const TableMapping& table, F step) {
  try {
    return step();
  } catch (const Error& cause) {
    throw Error(cause.state(),
                fmt::format(R"(column "{}" of foreign table "{}": {})", column.name,
                            table.relation_name, cause.what()),
                cause.detail(), cause.hint());
  }
}

// The first step, which does not know the row key's template.
ColumnMapping PlaceColumn(const CatalogColumn& column, const TableMapping& table,
                          const Options& table_options);

// The second, once the template has claimed its columns: checks the options and sets the codec.
void CompleteColumn(ColumnMapping& mapping, const CatalogColumn& column, const TableMapping& table,
                    const Options& table_options);

}  // namespace hbase_fdw
