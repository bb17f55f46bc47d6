#include "planner/early_grouping.h"

#include "pg/aggregate_catalog.h"
#include "planner/aggregate_pushdown.h"
#include "planner/grouping_rewriter.h"

extern "C" {
#include <access/sysattr.h>
#include <access/transam.h>
#include <catalog/pg_aggregate.h>
#include <foreign/fdwapi.h>
#include <optimizer/optimizer.h>
#include <utils/fmgroids.h>
#include <utils/regproc.h>
}

namespace hbase_fdw {
namespace {

// Only whether such a table has a matching row counts, not how many.
bool IsInsideSemiJoin(const PlannerInfo* root, const RelOptInfo* relation) {
  for (const SpecialJoinInfo* join : Items<SpecialJoinInfo>(root->join_info_list)) {
    if ((join->jointype == JOIN_SEMI || join->jointype == JOIN_ANTI) &&
        bms_is_subset(relation->relids, join->syn_righthand)) {
      return true;
    }
  }
  return false;
}

bool Groups(const Query* query) {
  return query->hasAggs || query->groupClause != NIL || query->groupingSets != NIL ||
         (query->distinctClause != NIL && !query->hasDistinctOn && !query->hasWindowFuncs);
}

// Subqueries are already planned apart, so they are looked at apart.
bool CallsVolatileFunction(const PlannerInfo* root) noexcept {
  for (const PlannerInfo* subquery : Items<PlannerInfo>(root->glob->subroots)) {
    if (subquery && contain_volatile_functions(As<Node>(subquery->parse))) return true;
  }
  return contain_volatile_functions(As<Node>(root->parse));
}

bool NeedsMoreThanColumns(const TableInfo& table, const Conditions& conditions) noexcept {
  Bitmapset* named = nullptr;
  pull_varattnos(As<Node>(table.relation->reltarget->exprs), table.relation->relid, &named);
  for (const RestrictInfo* condition : Items<RestrictInfo>(conditions.local())) {
    pull_varattnos(As<Node>(condition->clause), table.relation->relid, &named);
  }
  const int first = bms_next_member(named, -1);
  return first >= 0 && first + FirstLowInvalidHeapAttributeNumber <= 0;
}

// Only one table of a join can send states, and it should be the one that the aggregates are about.
bool AggregatesAnotherTable(PlannerInfo* root, const RelOptInfo* relation,
                            List* aggregates) noexcept {
  const Bitmapset* named = pull_varnos(root, As<Node>(aggregates));
  if (bms_overlap(named, relation->relids)) return false;
  for (int index = -1; (index = bms_next_member(named, index)) >= 0;) {
    const RelOptInfo* other = root->simple_rel_array[index];
    if (other && other->fdwroutine && other->fdwroutine->GetForeignRelSize == GetForeignRelSize) {
      return true;
    }
  }
  return false;
}

// Others, such as string_agg, keep every value, or are a user's and may depend on the rows' order.
bool GainsFromGroups(const Aggref* aggregate) noexcept {
  if (aggregate->aggdistinct != NIL) return true;
  if (aggregate->aggfnoid >= FirstGenbkiObjectId) return IsOwnMedian(aggregate->aggfnoid);
  const AggregateDefinition definition = LookUpAggregate(aggregate->aggfnoid);
  switch (definition.transition) {
    case F_ARRAY_AGG_TRANSFN:
    case F_ARRAY_AGG_ARRAY_TRANSFN:
    case F_STRING_AGG_TRANSFN:
    case F_BYTEA_STRING_AGG_TRANSFN:
      return false;
    default:
      return AGGKIND_IS_ORDERED_SET(aggregate->aggkind) || OidIsValid(definition.combiner);
  }
}

// Whether it names a column of the table outside any part that regions can compute. JSON is one.
bool NeedsUndecodedColumn(const TableInfo& table, Translator& translator,
                          const Node* node) noexcept {
  if (IsA(node, Var)) {
    return As<Var>(node)->varno == static_cast<int>(table.relation->relid) &&
           translator.Translate(node) == nullptr;
  }
  const bool is_computed = (IsA(node, OpExpr) || IsA(node, FuncExpr)) &&
                           !table.NeedsSubquery(node) && translator.Translate(node) != nullptr;
  return !is_computed && AnyChild(node, [&](const Node* child) {
    return NeedsUndecodedColumn(table, translator, child);
  });
}

const char* Refusal(PlannerInfo* root, const TableInfo& table, const Conditions& conditions,
                    List* aggregates) noexcept {
  if (!bms_is_empty(table.relation->lateral_relids)) {
    return "Regions do not group rows for a lateral join.";
  }
  if (CallsVolatileFunction(root)) {
    return "Rows are grouped locally, since a VOLATILE function must see each of them. "
           "Declare it STABLE or IMMUTABLE, if it is.";
  }
  if (NeedsMoreThanColumns(table, conditions)) {
    return "Regions do not group by a whole row or a system column. Name the columns instead.";
  }
  const char* const one_table =
      "Regions aggregate only one table of a join. Group this one in a subquery first.";
  if (AggregatesAnotherTable(root, table.relation, aggregates)) return one_table;
  for (const Aggref* aggregate : Items<Aggref>(aggregates)) {
    if (aggregate->aggfnoid == MergeAggregateOf(table.relation->serverid)) return one_table;
    if (!GainsFromGroups(aggregate)) {
      return psprintf("Regions do not run the aggregate %s.",
                      format_procedure(aggregate->aggfnoid));
    }
  }
  return nullptr;
}

}  // namespace

void GroupEarly(PlannerInfo* root, TableInfo& table, const Conditions& conditions) noexcept {
  if (table.relation->reloptkind != RELOPT_BASEREL || MustKeepRows(root)) return;
  const bool ignores_duplicates = IsInsideSemiJoin(root, table.relation);
  // A path that is there already fetches min and max in key order, from the query as it is.
  if (!ignores_duplicates && (!Groups(root->parse) || root->upper_rels[UPPERREL_GROUP_AGG] != NIL ||
                              CanShipWholeGrouping(root, table, conditions))) {
    return;
  }
  List* aggregates = ignores_duplicates ? NIL : AggregatesOf(root);
  table.grouping_refusal = Refusal(root, table, conditions, aggregates);
  if (table.grouping_refusal != nullptr) return;

  GroupingRewriter rewriter(root, table, conditions.local());
  if (ignores_duplicates) rewriter.KeepAllColumns();
  // Rewriting the query cannot be undone, so whatever may become a key is checked first.
  List* inputs = list_make1(rewriter.spec().group_keys);
  if (!ignores_duplicates) {
    inputs = lappend(lappend(inputs, root->processed_tlist), root->parse->havingQual);
  }
  if (Translator translator = table.NewTranslator();
      NeedsUndecodedColumn(table, translator, As<Node>(inputs))) {
    table.grouping_refusal = translator.refusal();
    return;
  }
  if (!ignores_duplicates) rewriter.RewriteQuery(aggregates);
  table.early_grouping = Allocate(rewriter.spec());
  table.scan_target_list = rewriter.scan_target_list();
}

}  // namespace hbase_fdw
