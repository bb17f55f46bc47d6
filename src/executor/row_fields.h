// What a scan asks of each row: the plan's Mapping, and the SQL column behind each of its columns.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "pg/table_mapping.h"

namespace hbase_fdw {

struct Field {
  const ColumnMapping* column;
  std::optional<std::string> entry;  // the qualifier, if it is just one cell of the column's map

  bool operator==(const Field&) const = default;
};

// What a query needs of a row, to evaluate some expressions.
struct ColumnSet {
  std::vector<size_t> fields;  // positions in the plan's Mapping.columns
  // These jsonb columns are objects of only those of `fields` that are their entries.
  std::vector<const ColumnMapping*> partial_maps;
};

// Of a series, the place of CellAddress.FAULT in Mapping.cells.
inline constexpr size_t kFaultCell = 0;

class RowFields {
 public:
  explicit RowFields(const TableMapping& table);

  // These add to the mapping what is not there yet, and return its position.
  size_t Use(AttrNumber number);
  // Nothing if the map can never have the key.
  std::optional<size_t> UseEntry(AttrNumber map, const char* key);
  // Bytes that need no column. This is a position in Mapping.cells.
  size_t UseBytes(plan::CellAddress::Part part, const std::string& family = {},
                  const std::string& qualifier = {});
  ColumnSet UseAll();
  // What the expression names at this range index.
  ColumnSet UseColumnsOf(const void* expression, Index range_index);

  [[nodiscard]] const plan::Mapping& mapping() const { return mapping_; }
  [[nodiscard]] const Field& operator[](size_t position) const { return fields_[position]; }

 private:
  size_t Add(Field field);
  size_t UseCell(const Field& field);

  const TableMapping& table_;
  plan::Mapping mapping_;
  std::vector<Field> fields_;
};

}  // namespace hbase_fdw
