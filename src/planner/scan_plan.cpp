#include "planner/scan_plan.h"

#include <utility>

#include "pg/settings.h"
#include "planner/conditions.h"
#include "planner/map_lookups.h"
#include "planner/row_independence.h"

extern "C" {
#include <optimizer/optimizer.h>
#include <optimizer/planmain.h>
#include <optimizer/restrictinfo.h>
#include <optimizer/tlist.h>
#include <rewrite/rewriteManip.h>
}

namespace hbase_fdw {
namespace {

// Null if the query at this level does not group, or its groups come from the regions.
const char* WhyGroupingIsLocal(const PlannerInfo* root, const TableInfo& table,
                               const ScanSpec& spec) {
  const Query* query = root->parse;
  if (!spec.FiltersRemotely() || spec.operation == Operation::kAggregate || table.early_grouping ||
      (!query->hasAggs && query->groupClause == NIL && query->distinctClause == NIL)) {
    return nullptr;
  }
  if (table.grouping_refusal != nullptr) return table.grouping_refusal;
  if (table.relation->reloptkind == RELOPT_BASEREL) {
    return "Regions do not group these rows. Group this table in a subquery first.";
  }
  return "Regions group a partition's rows only with enable_partitionwise_aggregate on, no join, "
         "and no DISTINCT or ORDER BY in an aggregate. Across a UNION, group each table first.";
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

// The planner must see these, to rescan when a parameter changes and replan when a function does.
List* ConstantsOf(const ScanSpec& spec) noexcept {
  List* constants = NIL;
  for (Node* part : Items<Node>(RowIndependentParts(list_make5(
           spec.conditions, spec.group_keys, spec.aggregates, spec.sort_keys, spec.limit)))) {
    const bool is_batch = IsA(part, Param) && As<Param>(part)->paramkind == PARAM_EXEC &&
                          As<Param>(part)->paramid == spec.batch_parameter;
    if (!is_batch) constants = lappend(constants, part);
  }
  return constants;
}

// Gives the spec expressions of its own, as setrefs.c would have left them.
void DetachExpressions(Index range_index, ScanSpec& spec) noexcept {
  for (List** expressions :
       {&spec.conditions, &spec.key_conditions, &spec.seek_conditions, &spec.index_conditions,
        &spec.outputs, &spec.group_keys, &spec.aggregates, &spec.distinct_counts, &spec.sort_keys,
        &spec.limit}) {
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

List* TargetListOf(List* expressions) noexcept {
  PathTarget* target = create_empty_pathtarget();
  target->exprs = expressions;
  return make_tlist_from_pathtarget(target);
}

// An Agg node would run the cheapest first.
List* InHavingOrder(PlannerInfo* root, const List* having) noexcept {
  List* conditions = NIL;
  for (Expr* clause : Items<Expr>(having)) {
    conditions = lappend(conditions, make_simple_restrictinfo(root, clause));
  }
  return extract_actual_clauses(InExecutionOrder(root, conditions), false);
}

}  // namespace

List* PathPrivate(const TableInfo& table, const ScanSpec& spec, List* extra_conditions) noexcept {
  return list_make3(makeInteger(static_cast<int>(table.relation->relid)), spec.ToList(),
                    extra_conditions);
}

ForeignScan* GetForeignPlan(PlannerInfo* root, RelOptInfo* relation, Oid /*relation_id*/,
                            ForeignPath* path, List* target_list, List* /*scan_clauses*/,
                            ::Plan* outer_plan) noexcept {
  const Index range_index = Nth<Integer>(path->fdw_private, 0)->ival;
  const TableInfo& table = *TableInfo::Of(root->simple_rel_array[range_index]);
  ScanSpec spec = ScanSpec::FromList(Nth<List>(path->fdw_private, 1));
  const ParamPathInfo* join = path->path.param_info;
  List* extra_conditions = Nth<List>(path->fdw_private, 2);
  List* having = spec.finishes_groups ? std::exchange(extra_conditions, NIL) : NIL;
  const Conditions conditions(root, table, join ? join->ppi_clauses : extra_conditions,
                              Conditions::Stage::kPlan);
  List* qual =
      list_concat(conditions.Place(spec, IS_SIMPLE_REL(relation)), InHavingOrder(root, having));
  if (const char* why = WhyGroupingIsLocal(root, table, spec)) {
    spec.kept_local = lappend(spec.kept_local, makeString(pstrdup(why)));
  }
  EnforceRequire(table, spec);

  const bool returns_states_only = IS_UPPER_REL(relation);
  spec.outputs =
      OwnColumnsIn(returns_states_only ? list_concat_copy(spec.group_keys, spec.aggregates)
                                       : relation->reltarget->exprs,
                   range_index);
  spec.outputs = NarrowedToLookups(root, spec.outputs);
  List* constants = ConstantsOf(spec);
  List* scan_target_list = table.scan_target_list;
  if (spec.finishes_groups) {
    scan_target_list = TargetListOf(list_concat(spec.FinalKeys(), spec.FinalAggregates()));
  } else if (returns_states_only) {
    scan_target_list = make_tlist_from_pathtarget(path->path.pathtarget);
  }
  DetachExpressions(range_index, spec);
  return make_foreignscan(target_list, qual, returns_states_only ? 0 : range_index, constants,
                          spec.ToList(), scan_target_list, NIL, outer_plan);
}

}  // namespace hbase_fdw
