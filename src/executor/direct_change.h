// An UPDATE or DELETE of one table, which the scan runs from start to end.
//
// It reads every row, and then writes. Rows that another writer has changed meanwhile are read
// again, and go through WHERE and SET again, before any counts or is returned.
#pragma once

#include <map>
#include <string>

#include "executor/changer.h"
#include "planner/change_plan.h"

namespace hbase_fdw {

class DirectChange {
 public:
  DirectChange(ForeignScanState* node, Scan& scan);

  // Empty at the end. Without RETURNING, the first call is the end.
  TupleTableSlot* Next();
  void End() { changer_.Finish(); }

 private:
  using RowsByIdentity = std::map<std::string, StoredRow>;

  void Run();
  // With `only`, it passes over other rows.
  void Collect(const RowsByIdentity* only, bool counts_at_once);
  TupleTableSlot* NewRow(const TupleTableSlot* old_row);
  void Count(TupleTableSlot* row);

  ForeignScanState* node_;
  Scan& scan_;
  DirectChangeSpec spec_;
  Changer changer_;
  ProjectionInfo* assignments_;
  TupleTableSlot* new_row_;
  // What the node gives for every row. Of it, PostgreSQL looks only at the table's OID.
  TupleTableSlot* output_;
  StoredRow current_;
  RowSpool returning_;
  bool has_run_ = false;
};

}  // namespace hbase_fdw
