// Turns a slot into the key and cells of a Put.
#pragma once

#include <vector>

#include "client/error.h"
#include "client/row_write.h"
#include "pg/table_mapping.h"

extern "C" {
#include <executor/tuptable.h>
}

namespace hbase_fdw {

class RowEncoder {
 public:
  // Throws if the table's rows cannot be written.
  explicit RowEncoder(const TableMapping& table);

  // Leaves garbage in the current memory context.
  [[nodiscard]] RowWrite Encode(TupleTableSlot* slot) const;

 private:
  [[nodiscard]] std::string EncodeKey(const TupleTableSlot* slot) const;
  [[noreturn]] void Refuse(const ColumnMapping& column, const TupleTableSlot* slot,
                           const Error& cause) const;

  const TableMapping& table_;
  std::vector<const ColumnMapping*> key_columns_;  // one for each piece; null for a literal
  std::vector<const ColumnMapping*> cell_columns_;
};

}  // namespace hbase_fdw
