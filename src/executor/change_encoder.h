// Turns an UPDATE or DELETE of a row, as it was read, into a write that holds only if the cells
// that the statement read are still the same.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "client/row_write.h"
#include "executor/change_shape.h"
#include "executor/stored_rows.h"

namespace hbase_fdw {

struct RowChange {
  RowWrite write;  // to the stored key; it may have no cells
  std::optional<std::string> new_key = std::nullopt;
};

class ChangeEncoder {
 public:
  // It adds to `fields` the bytes that it needs of each row. Throws if it could encode no change.
  static std::unique_ptr<ChangeEncoder> For(const TableMapping& table, const ChangeShape& shape,
                                            RowFields& fields);
  virtual ~ChangeEncoder() = default;

  // The same for the same SQL row, whenever it is read.
  [[nodiscard]] virtual std::string IdentityOf(const StoredRow& row) const = 0;

  [[nodiscard]] virtual RowChange Delete(const StoredRow& row) const = 0;
  // All the slot's values are extracted. It makes NULL those that only HBase will know.
  [[nodiscard]] virtual RowChange Update(const StoredRow& row, TupleTableSlot* slot,
                                         const ColumnNumbers& changed) const = 0;
};

// Adds the deletes of a row's mapped families, whose newest cell has the timestamp.
void DeleteFamilies(const TableMapping& table, int64_t newest, RowWrite& row);

}  // namespace hbase_fdw
