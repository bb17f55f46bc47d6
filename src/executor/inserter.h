// Writes the rows of an INSERT or a COPY FROM, in batches, as the option on_duplicate says.
#pragma once

#include <cstddef>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "executor/cell_encoder.h"
#include "executor/key_encoder.h"
#include "executor/row_spool.h"
#include "executor/table_writes.h"

namespace hbase_fdw {

class Inserter final : public TableWrites {
 public:
  Inserter(const ModifyTableState* statement, ResultRelInfo* relation);

  // Returns how many of them count as inserted.
  size_t Insert(std::span<TupleTableSlot* const> rows);

  // How many rows it is worth giving to Insert() at once.
  [[nodiscard]] int RowsPerCall() const { return skips_duplicates_ ? table().batch_size : 1; }

 private:
  void Flush() override;

  [[nodiscard]] bool MustWait() const;
  size_t InsertNew(std::span<TupleTableSlot* const> rows);
  RowWrite Encode(TupleTableSlot* row);
  void Add(TupleTableSlot* row);
  void Send();
  void DeleteOldEntries(std::vector<RowWrite>& rows);

  KeyEncoder key_encoder_;
  CellEncoder cell_encoder_;
  bool skips_duplicates_;  // ON CONFLICT DO NOTHING
  size_t batch_size_;
  std::vector<RowWrite> batch_;
  size_t batch_bytes_ = 0;
  RowSpool spool_;
  std::set<std::string> spooled_keys_;  // only if it skips duplicates
};

}  // namespace hbase_fdw
