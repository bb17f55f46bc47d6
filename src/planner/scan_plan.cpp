#include "planner/scan_plan.h"

#include "pg/settings.h"
#include "planner/row_independence.h"

extern "C" {
#include <optimizer/optimizer.h>
#include <optimizer/planmain.h>
#include <optimizer/tlist.h>
#include <rewrite/rewriteManip.h>
}

namespace hbase_fdw {
namespace {

// Returns the conditions that stay local, and records where each falls among the remote ones.
List* PlaceConditions(const TableInfo& table, const List* conditions, ScanSpec& spec) noexcept {
  List* local = NIL;
  // A Result node above the scan runs the one-time conditions, so the scan's list is made anew.
  if (spec.FiltersRemotely()) spec.conditions = NIL;
  for (RestrictInfo* condition : Items<RestrictInfo>(conditions)) {
    if (condition->pseudoconstant) continue;
    const bool is_remote = spec.FiltersRemotely() && list_member_ptr(table.remote, condition);
    List*& place = is_remote ? spec.conditions : local;
    place = lappend(place, condition->clause);
    spec.is_remote = lappend_int(spec.is_remote, is_remote);
  }
  return local;
}

void ExplainLocalGrouping(const PlannerInfo* root, const TableInfo& table,
                          ScanSpec& spec) noexcept {
  const Query* query = root->parse;
  if (!query->hasAggs && query->groupClause == NIL && query->distinctClause == NIL) return;
  const char* why = table.grouping_refusal;
  if (why == nullptr) {
    why =
        "Regions do not group rows across a join, a union, partitions or a window. "
        "Group this table in a subquery first.";
  }
  spec.kept_local = lappend(list_copy(spec.kept_local), makeString(pstrdup(why)));
}

void EnforceRequire(const TableInfo& table, const ScanSpec& spec) noexcept {
  if (settings::pushdown != settings::kPushdownRequire || spec.kept_local == NIL) return;
  ereport(
      ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
      errmsg("part of the query on foreign table \"%s\" cannot be pushed down",
             get_rel_name(table.relation_id)),
      errdetail("%s", strVal(linitial(spec.kept_local))),
      errhint("Change the query, or set hbase_fdw.pushdown to \"on\" to run that part locally."));
}

// Gives the spec expressions of its own, as setrefs.c would have left them.
void DetachExpressions(Index range_index, ScanSpec& spec) noexcept {
  for (List** expressions : {&spec.conditions, &spec.key_conditions, &spec.outputs,
                             &spec.group_keys, &spec.aggregates, &spec.sort_keys, &spec.limit}) {
    *expressions = Copy(*expressions);
    ChangeVarNodes(As<Node>(*expressions), static_cast<int>(range_index), kSpecRangeIndex, 0);
    fix_opfuncids(As<Node>(*expressions));
  }
}

// Only Vars of this table: a lateral reference or a placeholder could not stand in a finished plan.
List* OwnColumnsIn(List* expressions, Index range_index) noexcept {
  List* columns = NIL;
  for (Var* column : Items<Var>(pull_var_clause(
           As<Node>(expressions), PVC_RECURSE_AGGREGATES | PVC_RECURSE_PLACEHOLDERS))) {
    if (column->varno == static_cast<int>(range_index)) columns = lappend(columns, column);
  }
  return columns;
}

}  // namespace

ForeignScan* GetForeignPlan(PlannerInfo* root, RelOptInfo* relation, Oid /*relation_id*/,
                            ForeignPath* path, List* target_list, List* conditions,
                            ::Plan* outer_plan) noexcept {
  const TableInfo& table = *TableInfo::Of(relation);
  ScanSpec spec = ScanSpec::FromList(path->fdw_private);
  List* local = NIL;
  List* scan_target_list = NIL;
  if (spec.operation == Operation::kAggregate) {
    // Nothing above an upper path runs the one-time conditions, so they stay among the remote ones.
    for (int i = 0; i < list_length(spec.conditions); ++i) {
      spec.is_remote = lappend_int(spec.is_remote, 1);
    }
    scan_target_list = make_tlist_from_pathtarget(path->path.pathtarget);
  } else {
    local = PlaceConditions(table, conditions, spec);
    ExplainLocalGrouping(root, table, spec);
  }
  if (!spec.pushdown) spec.kept_local = NIL;
  EnforceRequire(table, spec);

  // The planner must see these, to rescan when a parameter changes and replan when a function does.
  List* constants = RowIndependentParts(
      list_make5(spec.conditions, spec.group_keys, spec.aggregates, spec.sort_keys, spec.limit));
  spec.outputs = OwnColumnsIn(spec.outputs, table.range_index);
  DetachExpressions(table.range_index, spec);
  return make_foreignscan(target_list, local, IS_SIMPLE_REL(relation) ? relation->relid : 0,
                          constants, spec.ToList(), scan_target_list, NIL, outer_plan);
}

}  // namespace hbase_fdw
