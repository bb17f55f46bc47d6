// Where each column of a foreign table lives in HBase.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/row_key.h"
#include "core/row_key_template.h"
#include "core/value.h"
#include "pg/postgres.h"

namespace hbase_fdw {

struct ColumnMapping {
  AttrNumber number;
  std::string name;
  Oid type_id;  // with any domain resolved
  int32_t type_modifier;
  ValueType type;
  plan::Encoding encoding;
  std::optional<size_t> key_piece;  // an index into the row key; otherwise it is a cell
  std::string family;
  std::string qualifier;

  [[nodiscard]] const char* TypeName() const;
};

struct TableMapping {
  Oid relation_id;
  Oid server_id;
  std::string relation_name;
  std::string hbase_name;
  // A row exists if it has a cell in one of these. The first takes the marker of an empty row.
  std::vector<std::string> families;
  std::vector<ColumnMapping> columns;
  std::vector<TemplatePiece> row_key_template;
  RowKeyLayout row_key;  // a piece for each of the template's
  int batch_size;
  int fetch_size;
  std::optional<int> sample_rows;

  [[nodiscard]] const ColumnMapping& Column(AttrNumber number) const;
};

// Throws if the definition is not one of this wrapper's foreign tables, or cannot be used.
TableMapping LoadTableMapping(Oid relation_id);

// As LoadTableMapping, but allows what a later ALTER is expected to add: columns and families.
void CheckTableDefinition(Oid relation_id);

}  // namespace hbase_fdw
