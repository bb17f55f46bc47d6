// An UPDATE or DELETE that PostgreSQL runs row by row, as it must for a join or a row trigger.
//
// A row counts as changed before it is written, so one that another writer changes is an error.
// Its stored bytes cannot travel through the plan. They wait here, and its ctid says where.
#pragma once

#include <string>
#include <unordered_set>

#include "executor/changer.h"

extern "C" {
#include <storage/buffile.h>
}

namespace hbase_fdw {

class RowByRowChange {
 public:
  RowByRowChange(ModifyTableState* statement, ResultRelInfo* relation, ForeignScanState* node,
                 Scan& scan);

  // These return false if the statement has changed the row already. `row` is to get the old values
  // for a DELETE, and has the new ones for an UPDATE.
  bool Delete(TupleTableSlot* row, TupleTableSlot* plan_row);
  bool Update(TupleTableSlot* row, TupleTableSlot* plan_row);

  void End();

 private:
  void Remember(const StoredRow& stored, TupleTableSlot* slot);
  std::optional<StoredRow> RecallOnce(TupleTableSlot* plan_row);
  StoredRow ReadAt(uint64_t offset);
  void LoadOldRow(TupleTableSlot* plan_row, TupleTableSlot* row) const;

  Changer changer_;
  EState* estate_;
  AttrNumber ctid_position_;
  AttrNumber whole_row_position_;  // invalid if nothing needs the old values
  TupleTableSlot* old_row_;
  TupleTableSlot* new_row_;

  // Without a join, a row is changed before the next is read, and only once.
  bool has_join_;
  StoredRow last_;
  uint64_t last_offset_ = 0;
  uint64_t end_offset_ = 0;
  BufFile* earlier_ = nullptr;
  std::unordered_set<std::string> changed_;
};

}  // namespace hbase_fdw
