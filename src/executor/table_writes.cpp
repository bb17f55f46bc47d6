#include "executor/table_writes.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "client/admin.h"
#include "import/phoenix_indexes.h"
#include "pg/guard.h"
#include "pg/session_clusters.h"
#include "pg/versions.h"

extern "C" {
#include <executor/executor.h>
#include <utils/memutils.h>
}

namespace hbase_fdw {
namespace {

ExecutorFinish_hook_type next_finish_hook = nullptr;

std::vector<TableWrites*>& LiveWrites() {
  static std::vector<TableWrites*> writes;
  return writes;
}

}  // namespace

WriteTarget::WriteTarget(EState* estate, ResultRelInfo* relation)
    : table(LoadTableMapping(RelationGetRelid(relation->ri_RelationDesc))),
      cluster(ClusterFor(table.server_id,
                         CallPostgres([&]() noexcept { return WritingUser(relation, estate); }))),
      writer(cluster, table.hbase_name),
      progress(table.hbase_name, writer) {}

Error ConcurrentChange(const TableMapping& table) {
  return {
      sqlstate::kSerializationFailure,
      fmt::format(R"(a row of foreign table "{}" was changed concurrently)", table.relation_name),
      "The row was left as the other writer made it. The statement's other writes stay.",
      "Run the statement again for the rows that it did not change."};
}

TableWrites::TableWrites(EState* estate, ResultRelInfo* relation)
    : estate_(estate), target_(estate, relation), scratch_(CallPostgres([&]() noexcept {
        return AllocSetContextCreateInternal(estate->es_query_cxt, "hbase_fdw writes",
                                             ALLOCSET_DEFAULT_SIZES);
      })) {
  RefuseSystemTable(target_.table.hbase_name);
  RefuseIfPhoenixIndexed(target_.table, target_.cluster);
  LiveWrites().push_back(this);
}

TableWrites::~TableWrites() { std::erase(LiveWrites(), this); }

void TableWrites::Finish() {
  WriteProgress::Arm();
  Flush();
  target_.writer.Finish();
  target_.progress.HandOver();
}

bool TableWrites::AreKeysAboutToBeFreed() const {
  return std::ranges::any_of(LiveWrites(), [&](const TableWrites* writes) {
    return writes->estate_ == estate_ && writes->table().hbase_name == table().hbase_name &&
           writes->WaitsToFreeKeys();
  });
}

MemoryContext TableWrites::EnterScratchMemory() {
  WriteProgress::Arm();
  return MemoryContextSwitchTo(scratch_);
}

void TableWrites::LeaveScratchMemory(MemoryContext caller) {
  MemoryContextSwitchTo(caller);
  if (caller != scratch_) CallPostgres([&]() noexcept { MemoryContextReset(scratch_); });
}

void TableWrites::BeforeAfterTriggers(QueryDesc* query) noexcept {
  EState* estate = query->estate;
  const auto is_ours = [&](const TableWrites* writes) { return writes->estate_ == estate; };
  if (std::ranges::any_of(LiveWrites(), is_ours)) {
    // A write in a WITH that nothing has read to its end would otherwise run only after this.
    MemoryContext caller = MemoryContextSwitchTo(estate->es_query_cxt);
    for (PlanState* write : Items<PlanState>(estate->es_auxmodifytables)) {
      for (const TupleTableSlot* row = nullptr; (row = ExecProcNode(write), !TupIsNull(row));) {
        ResetPerTupleExprContext(estate);
      }
    }
    EnterCpp([&] {
      for (TableWrites* writes : LiveWrites()) {
        if (is_ours(writes)) writes->Finish();
      }
    });
    MemoryContextSwitchTo(caller);
  }
  (next_finish_hook ? next_finish_hook : standard_ExecutorFinish)(query);
}

void TableWrites::InstallHook() noexcept {
  next_finish_hook = std::exchange(ExecutorFinish_hook, BeforeAfterTriggers);
}

}  // namespace hbase_fdw
