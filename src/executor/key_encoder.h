// Turns a slot into a row key.
//
// All the slot's values must be extracted. These leave garbage in the current memory context.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "pg/table_mapping.h"

extern "C" {
#include <executor/tuptable.h>
}

namespace hbase_fdw {

class KeyEncoder {
 public:
  // Throws if the table's keys cannot be computed.
  explicit KeyEncoder(const TableMapping& table);

  [[nodiscard]] std::string Encode(const TupleTableSlot* slot) const;

 private:
  [[nodiscard]] std::string EncodeField(size_t field, const ColumnMapping& column,
                                        const TupleTableSlot* slot) const;
  [[nodiscard]] std::string EncodeSalt(size_t piece, const std::vector<std::string>& fields) const;
  void CheckWholeKey(const ColumnMapping& column, const TupleTableSlot* slot,
                     const std::string& key) const;
  [[noreturn]] void RefuseNull(const ColumnMapping& column, const char* detail) const;

  const TableMapping& table_;
  std::vector<const ColumnMapping*> columns_;  // one for each field; null for a literal or a salt
};

// Those that the key is made from, or that show it.
ColumnNumbers ColumnsOfKey(const TableMapping& table);

// Whether a row that was read with this key lies where the template would not look for it: a salt
// is not the computed one, or not among its choices. False if the key does not fit the template.
bool ContradictsSalt(const TableMapping& table, const TupleTableSlot* slot, std::string_view key);

}  // namespace hbase_fdw
