// Collects the rows of an UPDATE or a DELETE, and writes them once the reading is done.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "executor/change_encoder.h"
#include "executor/row_spool.h"

namespace hbase_fdw {

// A virtual one.
TupleTableSlot* NewRowSlot(EState* estate, const ResultRelInfo* relation);

class Changer final : public TableWrites {
 public:
  // `node` is the scan that finds the rows, and has not begun to.
  Changer(ResultRelInfo* relation, CmdType operation, ForeignScanState* node, Scan& scan,
          bool has_returning);

  [[nodiscard]] const ChangeShape& shape() const { return shape_; }
  // Those that the scan must decode.
  [[nodiscard]] ColumnNumbers ColumnsNeeded() const;
  [[nodiscard]] std::string IdentityOf(const StoredRow& row) const {
    return encoder_->IdentityOf(row);
  }

  // Both raise at once whatever error the row's values cause. `new_row` is virtual.
  void Delete(const StoredRow& stored, TupleTableSlot* old_row);
  void Update(const StoredRow& stored, TupleTableSlot* old_row, TupleTableSlot* new_row);

  // Writes what was collected. It reports each row's values if they were written, and otherwise
  // the row as it was read, which another writer has since changed.
  void Apply(const std::function<void(TupleTableSlot*)>& on_written,
             const std::function<void(const StoredRow&)>& on_lost);

 private:
  struct Batch {
    std::vector<StoredRow> stored;
    std::vector<RowChange> changes;
    size_t bytes = 0;
  };

  void Flush() override;
  [[nodiscard]] bool WaitsToFreeKeys() const override { return frees_keys_ && !rows_.IsEmpty(); }

  [[nodiscard]] ColumnNumbers ChangedColumns(TupleTableSlot* old_row,
                                             TupleTableSlot* new_row) const;
  RowChange Encode(const StoredRow& stored, TupleTableSlot* row, const ColumnNumbers& changed);
  void Collect(const StoredRow& stored, TupleTableSlot* row, const ColumnNumbers& changed);
  Batch TakeBatch();
  std::vector<bool> Write(std::vector<RowChange> changes);

  ResultRelInfo* relation_;
  ChangeShape shape_;
  ColumnNumbers key_columns_;
  std::unique_ptr<ChangeEncoder> encoder_;
  // For each row: its values, and two strings, of the stored row and of the changed columns.
  RowSpool rows_;
  BytesSpool origins_;
  RowSpool batch_rows_;  // of the batch being written
  bool frees_keys_ = false;
};

}  // namespace hbase_fdw
