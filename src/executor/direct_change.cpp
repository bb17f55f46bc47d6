#include "executor/direct_change.h"

#include <algorithm>
#include <utility>

#include "executor/table_access.h"
#include "pg/guard.h"

extern "C" {
#include <executor/executor.h>
}

namespace hbase_fdw {
namespace {

// A row that reads the same and yet keeps failing its condition has cells that this user cannot
// see.
constexpr int kMaxFutileRounds = 20;

}  // namespace

DirectChange::DirectChange(ForeignScanState* node, Scan& scan)
    : node_(node),
      scan_(scan),
      spec_(DirectChangeSpec::Of(As<ForeignScan>(node->ss.ps.plan))),
      changer_(node->resultRelInfo, As<ForeignScan>(node->ss.ps.plan)->operation, node, scan,
               spec_.has_returning),
      // Left in place, it would evaluate SET once more, on the rows that are returned.
      assignments_(std::exchange(node->ss.ps.ps_ProjInfo, nullptr)),
      new_row_(NewRowSlot(node->ss.ps.state, node->resultRelInfo)),
      output_(CallPostgres([&]() noexcept {
        return ExecInitExtraTupleSlot(node->ss.ps.state, ExecGetResultType(&node->ss.ps),
                                      &TTSOpsVirtual);
      })),
      returning_(node->ss.ps.state, new_row_->tts_tupleDescriptor) {
  scan.AlsoDecode(changer_.ColumnsNeeded());
  scan.Listen([this](const PageRows& rows, size_t row, TupleTableSlot* /*slot*/) {
    current_ = StoredRow::Of(rows, row, scan_.fields().mapping().cells_size());
  });
}

TupleTableSlot* DirectChange::Next() {
  if (!std::exchange(has_run_, true)) Run();
  TupleTableSlot* row = returning_.Take();
  if (row == nullptr) return CallPostgres([&]() noexcept { return ExecClearTuple(output_); });
  node_->resultRelInfo->ri_projectReturning->pi_exprContext->ecxt_scantuple = row;
  return output_;
}

void DirectChange::Run() {
  // While another of the statement's scans reads the table, the writes must wait for its end.
  const bool must_wait =
      ReadMark::CountFor(scan_.source().table.hbase_name, node_->ss.ps.state) > 1;
  Collect(nullptr, must_wait);
  if (must_wait) return;

  RowsByIdentity lost_before;
  for (int futile_rounds = 0; futile_rounds < kMaxFutileRounds;) {
    RowsByIdentity lost;
    changer_.Apply([&](TupleTableSlot* row) { Count(row); },
                   [&](const StoredRow& row) { lost.emplace(changer_.IdentityOf(row), row); });
    if (lost.empty()) return;
    futile_rounds = lost == lost_before ? futile_rounds + 1 : 0;
    std::vector<KeyRange> keys;
    for (const auto& [identity, row] : lost) keys.push_back(Only(row.key));
    scan_.RestartOn(Union(std::move(keys)));
    Collect(&lost, false);
    lost_before = std::move(lost);
  }
  throw ConcurrentChange(scan_.source().table);
}

void DirectChange::Collect(const RowsByIdentity* only, bool counts_at_once) {
  TupleTableSlot* old_row = node_->ss.ss_ScanTupleSlot;
  while (true) {
    CallPostgres([&]() noexcept {
      CHECK_FOR_INTERRUPTS();
      ResetExprContext(node_->ss.ps.ps_ExprContext);
    });
    scan_.Next();
    if (TupIsNull(old_row)) return;
    if (only != nullptr && !only->contains(changer_.IdentityOf(current_))) continue;
    TupleTableSlot* row = NewRow(old_row);
    if (changer_.shape().is_delete) {
      changer_.Delete(current_, row);
    } else {
      changer_.Update(current_, old_row, row);
    }
    if (counts_at_once) Count(row);
  }
}

TupleTableSlot* DirectChange::NewRow(const TupleTableSlot* old_row) {
  return CallPostgres([&]() noexcept {
    TupleTableSlot* values = ExecProject(assignments_);
    if (TupIsNull(output_)) ExecCopySlot(output_, values);
    ExecClearTuple(new_row_);
    const int columns = new_row_->tts_tupleDescriptor->natts;
    std::copy_n(old_row->tts_values, columns, new_row_->tts_values);
    std::copy_n(old_row->tts_isnull, columns, new_row_->tts_isnull);
    for (int i = 0; i < list_length(spec_.assigned); ++i) {
      const int column = list_nth_int(spec_.assigned, i) - 1;
      new_row_->tts_values[column] = values->tts_values[i];
      new_row_->tts_isnull[column] = values->tts_isnull[i];
    }
    return ExecStoreVirtualTuple(new_row_);
  });
}

void DirectChange::Count(TupleTableSlot* row) {
  if (spec_.counts_rows) ++node_->ss.ps.state->es_processed;
  if (spec_.has_returning) {
    returning_.Put(row);
  } else if (Instrumentation* counters = node_->ss.ps.instrument) {
    counters->tuplecount += 1;  // as EXPLAIN ANALYZE would have, had the row been returned
  }
}

}  // namespace hbase_fdw
