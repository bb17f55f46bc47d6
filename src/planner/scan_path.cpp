#include "planner/scan_path.h"

#include "pg/versions.h"
#include "planner/costs.h"
#include "planner/key_order.h"
#include "planner/limit_pushdown.h"
#include "planner/scan_plan.h"

extern "C" {
#include <optimizer/pathnode.h>
#include <optimizer/paths.h>
#include <optimizer/restrictinfo.h>
}

namespace hbase_fdw {
namespace {

void AddScanPath(PlannerInfo* root, RelOptInfo* relation, const ScanSpec& spec,
                 const Conditions& conditions, Relids outer, List* pathkeys = NIL) noexcept {
  const Estimate estimate = EstimateRead(root, spec, conditions);
  add_path(relation, NewScanPath(root, relation, {estimate.rows, estimate.startup, estimate.total},
                                 pathkeys, outer, PathPrivate(*TableInfo::Of(relation), spec)));
}

bool IsKeyColumn(PlannerInfo* /*root*/, RelOptInfo* /*relation*/, EquivalenceClass* /*equals*/,
                 EquivalenceMember* member, void* column) {
  const Var* candidate = As<Var>(WithoutRelabeling(member->em_expr));
  return IsA(candidate, Var) && candidate->varattno == static_cast<KeyColumn*>(column)->number;
}

// The sets of other tables that might supply parts of the key or of an index, as Bitmapsets.
List* KeySuppliers(PlannerInfo* root, const TableInfo& table) noexcept {
  RelOptInfo* relation = table.relation;
  List* conditions = list_copy(relation->joininfo);
  if (relation->has_eclass_joins) {
    List* columns = NIL;
    for (KeyColumn* column : Items<KeyColumn>(table.key_columns)) {
      columns =
          list_concat_unique_ptr(list_append_unique_ptr(columns, column), column->salt_inputs);
    }
    for (const UsableIndex* index : Items<UsableIndex>(table.indexes)) {
      columns = list_concat(columns, index->columns);
    }
    for (KeyColumn* column : Items<KeyColumn>(columns)) {
      if (column->number == InvalidAttrNumber) continue;
      conditions = list_concat(
          conditions, generate_implied_equalities_for_column(root, relation, IsKeyColumn, column,
                                                             relation->lateral_referencers));
    }
  }
  List* suppliers = NIL;
  const auto add = [&](Relids outer) {
    for (const Bitmapset* known : Items<Bitmapset>(suppliers)) {
      if (bms_equal(known, outer)) return;
    }
    if (!bms_is_empty(outer)) suppliers = lappend(suppliers, outer);
  };
  Relids all = nullptr;
  for (RestrictInfo* condition : Items<RestrictInfo>(conditions)) {
    if (!join_clause_is_movable_to(condition, relation)) continue;
    Relids outer = bms_difference(bms_union(condition->clause_relids, relation->lateral_relids),
                                  relation->relids);
    add(outer);
    all = bms_union(all, outer);
  }
  add(all);
  return suppliers;
}

void AddParameterizedPaths(PlannerInfo* root, const TableInfo& table) noexcept {
  for (Bitmapset* outer : Items<Bitmapset>(KeySuppliers(root, table))) {
    const ParamPathInfo* join = get_baserel_parampathinfo(root, table.relation, outer);
    const Conditions conditions(root, table, join->ppi_clauses);
    if (!conditions.narrows_by_join()) continue;
    AddScanPath(root, table.relation, RowScan(table, conditions), conditions, outer);
    if (table.early_grouping && !conditions.is_lookup()) {
      AddScanPath(root, table.relation, *table.early_grouping, conditions, outer);
    }
  }
}

}  // namespace

ScanSpec RowScan(const TableInfo& table, const Conditions& conditions) {
  ScanSpec spec = table.spec;
  if (conditions.is_lookup()) spec.operation = Operation::kLookup;
  return spec;
}

void GetForeignPaths(PlannerInfo* root, RelOptInfo* relation, Oid /*relation_id*/) noexcept {
  const TableInfo& table = *TableInfo::Of(relation);
  const Conditions conditions(root, table);
  AddParameterizedPaths(root, table);
  if (table.early_grouping != nullptr) {
    AddScanPath(root, relation, *table.early_grouping, conditions, relation->lateral_relids);
    return;
  }
  ScanSpec unordered = RowScan(table, conditions);
  ScanSpec ordered = unordered;
  PushLimit(root, table, conditions, NIL, unordered);
  AddScanPath(root, relation, unordered, conditions, relation->lateral_relids);

  if (conditions.is_lookup()) return;
  if (List* pathkeys = OrderByKey(root, table, conditions, ordered)) {
    PushLimit(root, table, conditions, pathkeys, ordered);
    AddScanPath(root, relation, ordered, conditions, relation->lateral_relids, pathkeys);
  }
}

}  // namespace hbase_fdw
