// Runs a scan's conditions on the tuple in its expression context.
//
// It takes over the plan's own quals too, since each one's columns are decoded only if a row gets
// that far, and a row that is handed back must meet local and remote conditions in their one order.
#pragma once

#include <vector>

#include "executor/constants.h"
#include "executor/row_decoder.h"
#include "planner/scan_spec.h"

namespace hbase_fdw {

class RowFilter {
 public:
  RowFilter(ForeignScanState* node, const ScanSpec& spec, RowDecoder& decoder);

  // Call it before each read, since parameters may have changed.
  void Restart();

  // For the row that the decoder has begun.
  bool PassesRow(bool is_handed_back);
  // For a group, whose keys are in the tuple already.
  bool PassesGroup();
  // For a whole row that PostgreSQL kept, and checks again after a concurrent update.
  bool PassesAgain();

 private:
  struct Condition {
    Expr* expression;
    ExprState* state;
    ColumnSet columns;
    bool is_remote;
    Expr* varying_array;      // of an = ANY whose array is not a literal
    ExprState* hashed_state;  // for that array's present value
  };

  ExprState* HashArray(const Condition& condition);
  bool Passes(Condition& condition);

  ForeignScanState* node_;
  RowDecoder& decoder_;
  Constants constants_;
  std::vector<Condition> conditions_;
  MemoryContext hashed_arrays_ = nullptr;
};

}  // namespace hbase_fdw
