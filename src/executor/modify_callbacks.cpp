#include "executor/modify_callbacks.h"

#include <memory>
#include <optional>
#include <utility>

#include "executor/direct_change.h"
#include "executor/explain.h"
#include "executor/inserter.h"
#include "executor/row_by_row_change.h"
#include "executor/truncate.h"
#include "pg/guard.h"
#include "pg/options.h"

extern "C" {
#include <commands/trigger.h>
#include <executor/executor.h>
#include <foreign/foreign.h>
}

namespace hbase_fdw {
namespace {

// An UPDATE may change a partition's rows, and also move others into it.
struct Modification {
  std::optional<Inserter> inserter;
  std::optional<RowByRowChange> row_by_row;
  std::optional<DirectChange> direct;
};

Modification& ModificationOf(EState* estate, ResultRelInfo* relation) {
  if (relation->ri_FdwState == nullptr) {
    relation->ri_FdwState = GiveTo(estate->es_query_cxt, std::make_unique<Modification>());
  }
  return *static_cast<Modification*>(relation->ri_FdwState);
}

template <class T>
T& Begun(std::optional<T>& part) {
  if (!part) throw Error(sqlstate::kFdwError, "a write was not begun");
  return *part;
}

// Null if that partition was pruned.
ForeignScanState* FindScan(PlanState* node, Index range_index) noexcept {
  if (IsA(node, ForeignScanState) && As<ForeignScan>(node->plan)->scan.scanrelid == range_index) {
    return As<ForeignScanState>(node);
  }
  using Search = std::pair<Index, ForeignScanState*>;
  bool (*walker)(PlanState*, Search*) = [](PlanState* child, Search* search) {
    search->second = FindScan(child, search->first);
    return search->second != nullptr;
  };
  Search search{range_index, nullptr};
  planstate_tree_walker(node, reinterpret_cast<bool (*)()>(reinterpret_cast<void (*)()>(walker)),
                        &search);
  return search.second;
}

// The information schema asks this of every table, so it must not fail on a faulty definition.
int IsForeignRelUpdatable(Relation relation) noexcept {
  const ForeignTable* table = GetForeignTable(RelationGetRelid(relation));
  const List* server_options = GetForeignServer(table->serverid)->options;
  const bool is_updatable = EnterCpp([&] {
    return LayoutOf(Options(table->options)) != Layout::kOpenTsdb &&
           Options(table->options)
               .Flag("updatable")
               .value_or(Options(server_options).Flag("updatable").value_or(true));
  });
  return is_updatable ? (1 << CMD_INSERT) | (1 << CMD_UPDATE) | (1 << CMD_DELETE) : 0;
}

void BeginForeignInsert(ModifyTableState* statement, ResultRelInfo* relation) noexcept {
  EnterCpp(
      [&] { ModificationOf(statement->ps.state, relation).inserter.emplace(statement, relation); });
}

void BeginForeignModify(ModifyTableState* statement, ResultRelInfo* relation, List* /*private*/,
                        int /*subplan*/, int flags) noexcept {
  if ((flags & EXEC_FLAG_EXPLAIN_ONLY) != 0) return;
  if (statement->operation == CMD_INSERT) {
    BeginForeignInsert(statement, relation);
    return;
  }
  ForeignScanState* node = FindScan(outerPlanState(statement), relation->ri_RangeTableIndex);
  if (node == nullptr) return;
  EnterCpp([&] {
    ModificationOf(statement->ps.state, relation)
        .row_by_row.emplace(statement, relation, node, *ScanOf(node));
  });
}

Inserter& InserterOf(EState* estate, ResultRelInfo* relation) {
  return Begun(ModificationOf(estate, relation).inserter);
}

// PostgreSQL needs each row's fate at once for RETURNING, a trigger or a check option.
int GetForeignModifyBatchSize(ResultRelInfo* relation) noexcept {
  const auto* modification = static_cast<const Modification*>(relation->ri_FdwState);
  if (modification == nullptr || !modification->inserter || relation->ri_projectReturning ||
      relation->ri_WithCheckOptions != NIL || relation->ri_TrigDesc != nullptr) {
    return 1;
  }
  return modification->inserter->RowsPerCall();
}

TupleTableSlot* ExecForeignInsert(EState* estate, ResultRelInfo* relation, TupleTableSlot* row,
                                  TupleTableSlot* /*plan_row*/) noexcept {
  return EnterCpp(
      [&] { return InserterOf(estate, relation).Insert({&row, 1}) == 1 ? row : nullptr; });
}

// Only the number of the rows that are returned matters.
TupleTableSlot** ExecForeignBatchInsert(EState* estate, ResultRelInfo* relation,
                                        TupleTableSlot** rows, TupleTableSlot** /*plan_rows*/,
                                        int* count) noexcept {
  *count = EnterCpp([&] {
    return static_cast<int>(
        InserterOf(estate, relation).Insert({rows, static_cast<size_t>(*count)}));
  });
  return rows;
}

TupleTableSlot* ExecForeignUpdate(EState* estate, ResultRelInfo* relation, TupleTableSlot* row,
                                  TupleTableSlot* plan_row) noexcept {
  return EnterCpp([&] {
    return Begun(ModificationOf(estate, relation).row_by_row).Update(row, plan_row) ? row : nullptr;
  });
}

TupleTableSlot* ExecForeignDelete(EState* estate, ResultRelInfo* relation, TupleTableSlot* row,
                                  TupleTableSlot* plan_row) noexcept {
  return EnterCpp([&] {
    return Begun(ModificationOf(estate, relation).row_by_row).Delete(row, plan_row) ? row : nullptr;
  });
}

void EndForeignModify(EState* estate, ResultRelInfo* relation) noexcept {
  EnterCpp([&] {
    Modification& modification = ModificationOf(estate, relation);
    if (modification.row_by_row) modification.row_by_row->End();
    if (modification.inserter) modification.inserter->Finish();
  });
}

void BeginDirectModify(ForeignScanState* node, int flags) noexcept {
  node->fdwroutine->BeginForeignScan(node, flags);
  if (ScanOf(node) == nullptr) return;
  EnterCpp([&] {
    ModificationOf(node->ss.ps.state, node->resultRelInfo).direct.emplace(node, *ScanOf(node));
  });
}

TupleTableSlot* IterateDirectModify(ForeignScanState* node) noexcept {
  return EnterCpp(
      [&] { return Begun(ModificationOf(node->ss.ps.state, node->resultRelInfo).direct).Next(); });
}

void EndDirectModify(ForeignScanState* node) noexcept {
  node->fdwroutine->EndForeignScan(node);
  if (ScanOf(node) == nullptr) return;
  EnterCpp([&] { Begun(ModificationOf(node->ss.ps.state, node->resultRelInfo).direct).End(); });
}

void ExplainDirectModify(ForeignScanState* node, ExplainState* output) noexcept {
  node->fdwroutine->ExplainForeignScan(node, output);
}

void ExplainForeignModify(ModifyTableState* /*statement*/, ResultRelInfo* target, List* /*private*/,
                          int /*subplan*/, ExplainState* output) noexcept {
  EnterCpp([&] {
    ExplainTable(LoadTableMapping(RelationGetRelid(target->ri_RelationDesc)).hbase_name, output);
  });
}

void ExecForeignTruncate(List* relations, DropBehavior /*behavior*/, bool /*restart*/) noexcept {
  EnterCpp([&] { TruncateTables(relations); });
}

}  // namespace

void AddModifyCallbacks(FdwRoutine& routine) noexcept {
  routine.IsForeignRelUpdatable = IsForeignRelUpdatable;
  routine.AddForeignUpdateTargets = AddForeignUpdateTargets;
  routine.BeginForeignModify = BeginForeignModify;
  routine.BeginForeignInsert = BeginForeignInsert;
  routine.GetForeignModifyBatchSize = GetForeignModifyBatchSize;
  routine.ExecForeignInsert = ExecForeignInsert;
  routine.ExecForeignBatchInsert = ExecForeignBatchInsert;
  routine.ExecForeignUpdate = ExecForeignUpdate;
  routine.ExecForeignDelete = ExecForeignDelete;
  routine.EndForeignModify = EndForeignModify;
  routine.EndForeignInsert = EndForeignModify;
  routine.ExplainForeignModify = ExplainForeignModify;
  routine.PlanDirectModify = PlanDirectModify;
  routine.BeginDirectModify = BeginDirectModify;
  routine.IterateDirectModify = IterateDirectModify;
  routine.EndDirectModify = EndDirectModify;
  routine.ExplainDirectModify = ExplainDirectModify;
  routine.ExecForeignTruncate = ExecForeignTruncate;
}

}  // namespace hbase_fdw
