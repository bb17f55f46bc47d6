#include "executor/change_shape.h"

#include <functional>

#include "pg/guard.h"
#include "pg/versions.h"

extern "C" {
#include <access/sysattr.h>
#include <commands/trigger.h>
#include <executor/executor.h>
#include <optimizer/optimizer.h>
}

namespace hbase_fdw {
namespace {

// From PostgreSQL's form, which is offset to make room for system columns.
ColumnNumbers MembersOf(const Bitmapset* members, const TableMapping& table) {
  ColumnNumbers columns = table.AllColumns();
  const auto has = [&](AttrNumber number) {
    return CallPostgres([&]() noexcept {
      return bms_is_member(number - FirstLowInvalidHeapAttributeNumber, members);
    });
  };
  if (!has(InvalidAttrNumber)) std::erase_if(columns, std::not_fn(has));
  return columns;
}

// Every UPDATE's scan gives the whole row, whether or not the statement looks at it.
List* WithoutWholeRows(const List* target_list) noexcept {
  List* expressions = NIL;
  for (const TargetEntry* entry : Items<TargetEntry>(target_list)) {
    if (IsA(entry->expr, Var) && As<Var>(entry->expr)->varattno == InvalidAttrNumber) continue;
    expressions = lappend(expressions, entry->expr);
  }
  return expressions;
}

bool HasVirtualColumn(const Bitmapset* members, Relation relation) noexcept {
  for (int number = 1; number <= relation->rd_att->natts; ++number) {
    if (IsVirtual(TupleDescAttr(relation->rd_att, number - 1)) &&
        bms_is_member(number - FirstLowInvalidHeapAttributeNumber, members)) {
      return true;
    }
  }
  return false;
}

}  // namespace

ColumnNumbers ColumnsIn(const void* expression, Index range_index, const TableMapping& table) {
  Bitmapset* members = nullptr;
  CallPostgres([&]() noexcept { pull_varattnos(As<Node>(expression), range_index, &members); });
  return MembersOf(members, table);
}

ChangeShape ChangeShape::Of(ResultRelInfo* relation, CmdType operation, bool has_returning,
                            const ForeignScanState* node, const Scan& scan) {
  const TableMapping& table = scan.source().table;
  EState* estate = node->ss.ps.state;
  const Index index = relation->ri_RangeTableIndex;
  ChangeShape shape;
  shape.is_delete = operation == CMD_DELETE;
  shape.has_returning = has_returning;
  if (!shape.is_delete) {
    shape.assigned = MembersOf(
        CallPostgres([&]() noexcept { return ExecGetUpdatedCols(relation, estate); }), table);
  }

  const TriggerDesc* triggers = relation->ri_TrigDesc;
  const TupleConstr* constraints = RelationGetDescr(relation->ri_RelationDesc)->constr;
  const bool has_before_trigger =
      triggers != nullptr &&
      (shape.is_delete ? triggers->trig_delete_before_row : triggers->trig_update_before_row);
  const bool has_after_trigger =
      triggers != nullptr &&
      (shape.is_delete ? triggers->trig_delete_after_row : triggers->trig_update_after_row);
  const bool has_generated =
      !shape.is_delete && constraints != nullptr && constraints->has_generated_stored;
  const bool may_change_any = !shape.is_delete && (has_before_trigger || has_generated);
  shape.changeable = may_change_any ? table.AllColumns() : shape.assigned;
  const Bitmapset* selected =
      CallPostgres([&]() noexcept { return SelectedColumns(relation, estate); });
  // The columns that a virtual one is computed from are not listed.
  const bool reads_virtual = CallPostgres(
      [&]() noexcept { return HasVirtualColumn(selected, relation->ri_RelationDesc); });
  if (has_before_trigger || has_after_trigger || has_generated || reads_virtual) {
    shape.read = table.AllColumns();
    return shape;
  }

  // The columns that need SELECT leave out a policy's, and the old value under SET a[1] = ...
  const ::Plan* plan = node->ss.ps.plan;
  const List* outputs = CallPostgres([&]() noexcept { return WithoutWholeRows(plan->targetlist); });
  shape.read = MembersOf(selected, table);
  shape.read.merge(ColumnsIn(outputs, index, table));
  shape.read.merge(ColumnsIn(plan->qual, index, table));
  shape.read.merge(ColumnsIn(scan.source().spec.conditions, kSpecRangeIndex, table));
  return shape;
}

}  // namespace hbase_fdw
