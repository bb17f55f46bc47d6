#include "executor/inserter.h"

#include <algorithm>
#include <utility>

#include "executor/table_access.h"
#include "import/phoenix_indexes.h"
#include "pg/guard.h"
#include "pg/server.h"

extern "C" {
#include <commands/trigger.h>
#include <executor/executor.h>
#include <utils/tuplestore.h>
}

namespace hbase_fdw {
namespace {

// Wide rows end a batch before `batch_size` does.
constexpr size_t kMaxBatchBytes = 8 << 20;

ExecutorFinish_hook_type next_finish_hook = nullptr;

std::vector<Inserter*>& LiveInserters() {
  static std::vector<Inserter*> inserters;
  return inserters;
}

bool HasAfterTriggers(const ResultRelInfo* table) {
  const TriggerDesc* triggers = table ? table->ri_TrigDesc : nullptr;
  return triggers && (triggers->trig_insert_after_row || triggers->trig_insert_after_statement);
}

bool IsCopy(const EState* estate) { return estate->es_plannedstmt == nullptr; }

// A plan's invalItems list the user's functions that it calls, and any of them may run a query.
bool MayRead(const EState* estate, const std::string& hbase_name) {
  return !IsCopy(estate) &&
         (ReadMark::ExistsFor(hbase_name) || estate->es_plannedstmt->invalItems != NIL);
}

// A partition that rows are routed into has no range table entry of its own.
Index RangeIndexOf(const ResultRelInfo* target) {
  return target->ri_RangeTableIndex != 0 ? target->ri_RangeTableIndex
                                         : target->ri_RootResultRelInfo->ri_RangeTableIndex;
}

}  // namespace

Inserter::Inserter(const ModifyTableState* statement, const ResultRelInfo* target)
    : estate_(statement->ps.state),
      columns_(RelationGetDescr(target->ri_RelationDesc)),
      table_(LoadTableMapping(RelationGetRelid(target->ri_RelationDesc))),
      encoder_(table_),
      cluster_(ClusterFor(table_.server_id, UserFor(estate_, RangeIndexOf(target)))),
      writer_(cluster_, table_.hbase_name),
      batch_size_(table_.batch_size) {
  const auto* plan = As<ModifyTable>(statement->ps.plan);
  if (plan != nullptr && plan->onConflictAction != ONCONFLICT_NONE) {
    throw Error(sqlstate::kFeatureNotSupported, "hbase_fdw does not support ON CONFLICT", "",
                "Leave it out: inserting an existing key writes over the cells that are not NULL.");
  }
  RefuseIfPhoenixIndexed(table_, cluster_);
  // COPY fires its triggers before it says that it has ended, and passes no hook on the way.
  if (IsCopy(estate_) &&
      (HasAfterTriggers(target) || HasAfterTriggers(target->ri_RootResultRelInfo))) {
    batch_size_ = 1;
  }
  LiveInserters().push_back(this);
}

Inserter::~Inserter() { std::erase(LiveInserters(), this); }

void Inserter::Insert(TupleTableSlot* slot) {
  if (spool_ == nullptr && !MayRead(estate_, table_.hbase_name)) {
    Add(slot);
    return;
  }
  CallPostgres([&]() noexcept {
    MemoryContext caller = MemoryContextSwitchTo(estate_->es_query_cxt);
    if (spool_ == nullptr) spool_ = tuplestore_begin_heap(false, false, work_mem);
    tuplestore_puttupleslot(spool_, slot);
    MemoryContextSwitchTo(caller);
  });
}

void Inserter::Add(TupleTableSlot* slot) {
  MemoryContext caller = CallPostgres(
      [&]() noexcept { return MemoryContextSwitchTo(GetPerTupleMemoryContext(estate_)); });
  const RowWrite& row = batch_.emplace_back(encoder_.Encode(slot));
  MemoryContextSwitchTo(caller);
  for (const CellWrite& cell : row.cells) {
    batch_bytes_ += row.key.size() + cell.qualifier.size() + cell.value.size() + sizeof(cell);
  }
  if (batch_.size() >= batch_size_ || batch_bytes_ >= kMaxBatchBytes) Send();
}

void Inserter::Send() {
  if (batch_.empty()) return;
  batch_bytes_ = 0;
  writer_.Write(std::exchange(batch_, {}));
  if (batch_size_ == 1) writer_.Finish();
}

void Inserter::Finish() {
  if (spool_ != nullptr) {
    TupleTableSlot* slot = CallPostgres(
        [&]() noexcept { return MakeSingleTupleTableSlot(columns_, &TTSOpsMinimalTuple); });
    while (CallPostgres([&]() noexcept {
      CHECK_FOR_INTERRUPTS();
      ResetPerTupleExprContext(estate_);
      return tuplestore_gettupleslot(spool_, true, false, slot);
    })) {
      Add(slot);
    }
    CallPostgres([&]() noexcept {
      ExecDropSingleTupleTableSlot(slot);
      tuplestore_end(std::exchange(spool_, nullptr));
    });
  }
  Send();
  writer_.Finish();
}

void Inserter::BeforeAfterTriggers(QueryDesc* query) noexcept {
  EState* estate = query->estate;
  const auto is_ours = [&](const Inserter* inserter) { return inserter->estate_ == estate; };
  if (std::ranges::any_of(LiveInserters(), is_ours)) {
    // An INSERT in a WITH that nothing has read to its end would otherwise run only after this.
    MemoryContext caller = MemoryContextSwitchTo(estate->es_query_cxt);
    for (PlanState* insert : Items<PlanState>(estate->es_auxmodifytables)) {
      for (const TupleTableSlot* row = nullptr; (row = ExecProcNode(insert), !TupIsNull(row));) {
        ResetPerTupleExprContext(estate);
      }
    }
    EnterCpp([&] {
      for (Inserter* inserter : LiveInserters()) {
        if (is_ours(inserter)) inserter->Finish();
      }
    });
    MemoryContextSwitchTo(caller);
  }
  (next_finish_hook ? next_finish_hook : standard_ExecutorFinish)(query);
}

void Inserter::InstallHook() noexcept {
  next_finish_hook = std::exchange(ExecutorFinish_hook, BeforeAfterTriggers);
}

}  // namespace hbase_fdw
