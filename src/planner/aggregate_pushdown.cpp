#include "planner/aggregate_pushdown.h"

#include <algorithm>

#include "pg/versions.h"
#include "planner/bytewise_equality.h"
#include "planner/costs.h"
#include "planner/grouping_rewriter.h"
#include "planner/remote_aggregate.h"
#include "planner/row_independence.h"
#include "planner/scan_plan.h"
#include "planner/top_groups_order.h"

extern "C" {
#include <optimizer/cost.h>
#include <optimizer/optimizer.h>
#include <optimizer/pathnode.h>
#include <optimizer/planner.h>
#include <optimizer/prep.h>
#include <optimizer/tlist.h>
#include <utils/fmgroids.h>
#include <utils/selfuncs.h>
}

namespace hbase_fdw {
namespace {

// With fewer, a Finalize node costs next to nothing, and keeps its groups for a rescan. This many
// is also PostgreSQL's guess for a column that has no statistics.
constexpr double kManyGroups = DEFAULT_NUM_DISTINCT;

struct Grouping {
  PathTarget* target;  // what the finished groups must give
  List* clauses;       // SortGroupClauses
  List* having;
  List* columns = NIL;  // Vars that must be keys too
};

bool IsCountOfDistinctBytes(const Aggref* aggregate) noexcept {
  return aggregate->aggfnoid == F_COUNT_ANY && aggregate->aggdistinct != NIL &&
         aggregate->aggorder == NIL &&
         IsEqualOnlyBytewise(Nth<TargetEntry>(aggregate->args, 0)->expr,
                             Nth<SortGroupClause>(aggregate->aggdistinct, 0));
}

// NULL for a row that the aggregate's filter leaves out.
Expr* CountedValueOf(const Aggref* count) noexcept {
  Expr* value = Nth<TargetEntry>(count->args, 0)->expr;
  return count->aggfilter ? IfThenElse(count->aggfilter, value, NullLike(value)) : value;
}

// The scan's output: the keys, then a state for each aggregate.
class PartialTarget {
 public:
  PartialTarget(const TableInfo& table, const Conditions& conditions,
                const Grouping& grouping) noexcept
      : spec(table.spec), translator_(table.NewTranslator()) {
    spec.operation = Operation::kAggregate;
    if (conditions.local() != NIL) {
      refusal = "Rows are grouped locally, since they are filtered locally.";
    } else if (!bms_is_empty(table.relation->lateral_relids)) {
      refusal = "Regions do not group rows for a lateral join.";
    } else if (!Build(grouping)) {
      refusal = translator_.refusal();
    } else if (table.NeedsSubquery(list_make2(spec.group_keys, spec.aggregates))) {
      refusal = "Regions do not use a subquery's value in a group key or an aggregate.";
    }
  }

  // Sets the spec to return its keys and states at their places in `output`, and NULL elsewhere.
  void PlaceIn(const PathTarget* output) noexcept {
    for (int i = 0; i < list_length(target->exprs); ++i) {
      // A key may be listed twice, under two references.
      int position = i;
      if (output != target) {
        position = 0;
        while (position < list_length(output->exprs) &&
               (!equal(list_nth(output->exprs, position), list_nth(target->exprs, i)) ||
                list_member_int(spec.positions, position))) {
          ++position;
        }
      }
      spec.positions =
          lappend_int(spec.positions, position < list_length(output->exprs) ? position : kNowhere);
    }
  }

  ScanSpec spec;
  PathTarget* target = create_empty_pathtarget();
  const char* refusal = nullptr;
  bool can_finish = enable_hashagg;  // whether the scan could do without an Agg node

 private:
  bool Build(const Grouping& grouping) noexcept {
    for (int i = 0; i < list_length(grouping.target->exprs); ++i) {
      const Index reference = get_pathtarget_sortgroupref(grouping.target, i);
      const SortGroupClause* clause =
          reference != 0 ? get_sortgroupref_clause_noerr(reference, grouping.clauses) : nullptr;
      if (clause && !AddKey(Nth<Expr>(grouping.target->exprs, i), clause)) return false;
    }
    if (!AddInputsOf(
            As<Node>(list_make3(grouping.target->exprs, grouping.having, grouping.columns)))) {
      return false;
    }
    for (const Aggref* aggregate : Items<Aggref>(spec.aggregates)) {
      add_column_to_pathtarget(target, PartialOf(aggregate), 0);
    }
    for (const Aggref* count : Items<Aggref>(spec.distinct_counts)) {
      // The translator refuses it, and says why.
      if (!can_finish) return TranslateAggregate(translator_, count) != nullptr;
      spec.group_keys = lappend(spec.group_keys, CountedValueOf(count));
      if (translator_.Translate(llast(spec.group_keys)) == nullptr) return false;
    }
    return true;
  }

  // With no clause, the key only makes the regions' groups finer than the query's.
  bool AddKey(Expr* key, const SortGroupClause* clause) noexcept {
    // setrefs.c would take it for one of the scan's outputs, and a rescan would not notice that
    // its parameters had changed.
    if (!IsA(key, Const) && IsRowIndependent(key)) {
      translator_.Refuse("A group key is the same for every row. Leave it out of the GROUP BY.");
      return false;
    }
    if (translator_.Translate(key) == nullptr) return false;
    spec.group_keys = lappend(spec.group_keys, key);
    add_column_to_pathtarget(target, key, clause ? clause->tleSortGroupRef : 0);
    can_finish = can_finish && clause != nullptr && IsEqualOnlyBytewise(key, clause);
    return true;
  }

  // Adds what the Finalize node needs in order to compute an expression.
  bool AddInputsOf(Node* node) noexcept {
    if (node == nullptr || list_member(spec.group_keys, node)) return true;
    if (IsA(node, Aggref) && IsCountOfDistinctBytes(As<Aggref>(node))) {
      spec.distinct_counts = list_append_unique(spec.distinct_counts, node);
      return true;
    }
    if (IsA(node, Aggref)) {
      spec.aggregates = list_append_unique(spec.aggregates, node);
      return TranslateAggregate(translator_, As<Aggref>(node)) != nullptr;
    }
    if (IsA(node, GroupingFunc)) {
      can_finish = false;
      return true;
    }
    // Simplification can leave a column where the query had a key. Finer groups do no harm.
    if (IsA(node, Var) || IsA(node, PlaceHolderVar)) return AddKey(As<Expr>(node), nullptr);
    return !AnyChild(node, [&](Node* child) { return !AddInputsOf(child); });
  }

  Translator translator_;
};

bool IsPlainGrouping(const Query* query) {
  return query->groupingSets == NIL && (query->hasAggs || query->groupClause != NIL);
}

bool IsPlainDistinct(const Query* query) {
  return query->distinctClause != NIL && !query->hasDistinctOn && !query->hasTargetSRFs &&
         !query->hasWindowFuncs && !query->hasAggs && query->groupClause == NIL &&
         query->groupingSets == NIL;
}

// A partition's partial groups must hold these in place of such keys.
List* InputsOfRedundantKeys(const PlannerInfo* root, List* target_list) noexcept {
  List* redundant = list_difference(root->parse->groupClause, ComparedGroupClauses(root));
  return pull_var_clause(As<Node>(get_sortgrouplist_exprs(redundant, target_list)),
                         PVC_INCLUDE_PLACEHOLDERS);
}

// Sending groups is never much worse than sending rows, and the estimate of their number is too
// poor to decide by: it takes time buckets for unique values. So the paths that group rows locally
// are dropped. One that fetches min or max in key order stays.
void DropLocalPaths(RelOptInfo* output) noexcept {
  List* kept = NIL;
  for (Path* path : Items<Path>(output->pathlist)) {
    if (IsA(path, MinMaxAggPath)) kept = lappend(kept, path);
  }
  output->pathlist = kept;
}

void AddFinalizePaths(PlannerInfo* root, RelOptInfo* output, const Grouping& grouping, Path* scan,
                      double groups, bool is_distinct) noexcept {
  const AggSplit split = is_distinct ? AGGSPLIT_SIMPLE : AGGSPLIT_FINAL_DESERIAL;
  List* pathkeys = is_distinct ? root->distinct_pathkeys : root->group_pathkeys;
  List* compared = is_distinct ? ComparedDistinctClauses(root) : ComparedGroupClauses(root);
  AggClauseCosts costs{};
  get_agg_clause_costs(root, split, &costs);
  const auto add = [&](AggStrategy strategy, Path* input) {
    Path* path = As<Path>(create_agg_path(root, output, input, grouping.target, strategy, split,
                                          compared, grouping.having, &costs, groups));
    // PostgreSQL would keep only as many as there are in a GROUP BY.
    if (is_distinct) path->pathkeys = input->pathkeys;
    add_path(output, path);
  };
  if (grouping.clauses == NIL) {
    add(AGG_PLAIN, scan);
    return;
  }
  if (grouping_is_hashable(compared)) add(AGG_HASHED, scan);
  if (grouping_is_sortable(compared)) {
    add(AGG_SORTED, pathkeys ? As<Path>(create_sort_path(root, output, scan, pathkeys, -1)) : scan);
  }
}

// Returns false, and adds nothing, if a Finalize node would do as well.
bool AddFinishingPath(PlannerInfo* root, const TableInfo& table, const Conditions& conditions,
                      RelOptInfo* output, const Grouping& grouping, ScanSpec spec) noexcept {
  const double groups =
      estimate_num_groups(root, spec.FinalKeys(), conditions.RowsPassing(), nullptr, nullptr);
  if (spec.distinct_counts == NIL && groups < kManyGroups) return false;
  spec.finishes_groups = true;
  if (grouping.having == NIL) RankGroups(root, grouping.target, spec);
  const Cost startup = EstimateRead(root, spec, conditions).total;
  QualCost having;
  cost_qual_eval(&having, grouping.having, root);
  const double rows =
      clamp_row_est(groups * clauselist_selectivity(root, grouping.having, 0, JOIN_INNER, nullptr));
  DropLocalPaths(output);
  const PathCost cost{rows, startup, startup + (groups * (cpu_tuple_cost + having.per_tuple))};
  add_path(output, NewUpperPath(root, output, grouping.target, cost,
                                PathPrivate(table, spec, grouping.having)));
  return true;
}

void PushGrouping(PlannerInfo* root, UpperRelationKind stage, TableInfo& table, RelOptInfo* output,
                  const Grouping& grouping) noexcept {
  const Conditions conditions(root, table);
  PartialTarget partial(table, conditions, grouping);
  table.grouping_refusal = partial.refusal;
  if (partial.refusal != nullptr) return;

  const bool is_partial = stage == UPPERREL_PARTIAL_GROUP_AGG;
  if (!is_partial && partial.can_finish &&
      AddFinishingPath(root, table, conditions, output, grouping, partial.spec)) {
    return;
  }
  // The regions compute the target, and its cost is counted with theirs.
  if (!is_partial) set_pathtarget_cost_width(root, partial.target)->cost = {};
  PathTarget* target = is_partial ? output->reltarget : partial.target;
  partial.PlaceIn(target);
  Estimate estimate = EstimateRead(root, partial.spec, conditions);
  // Partitions' paths must also beat one that groups the rows of them all, which cannot be dropped.
  if (is_partial) {
    estimate.rows = clamp_row_est(std::min(estimate.rows, conditions.RowsPassing() / 100));
    estimate.total = estimate.startup;
  }
  Path* scan = NewUpperPath(root, output, target, {estimate.rows, estimate.startup, estimate.total},
                            PathPrivate(table, partial.spec));
  DropLocalPaths(output);
  if (is_partial) {
    add_path(output, scan);
  } else {
    AddFinalizePaths(root, output, grouping, scan, estimate.groups, stage == UPPERREL_DISTINCT);
  }
}

}  // namespace

bool CanShipWholeGrouping(PlannerInfo* root, const TableInfo& table,
                          const Conditions& conditions) noexcept {
  const Query* query = root->parse;
  if (bms_membership(root->all_baserels) != BMS_SINGLETON ||
      !(IsPlainGrouping(query) || IsPlainDistinct(query))) {
    return false;
  }
  const Grouping grouping{make_pathtarget_from_tlist(root->processed_tlist),
                          IsPlainGrouping(query) ? query->groupClause : query->distinctClause,
                          As<List>(query->havingQual)};
  return PartialTarget(table, conditions, grouping).refusal == nullptr;
}

void GetForeignUpperPaths(PlannerInfo* root, UpperRelationKind stage, RelOptInfo* input,
                          RelOptInfo* output, void* extra) noexcept {
  TableInfo* table = IS_SIMPLE_REL(input) && !IS_DUMMY_REL(input) ? TableInfo::Of(input) : nullptr;
  if (table == nullptr || !table->spec.pushdown || table->early_grouping != nullptr) return;
  const Query* query = root->parse;
  if (stage == UPPERREL_DISTINCT && IsPlainDistinct(query)) {
    PushGrouping(root, stage, *table, output,
                 {input->cheapest_total_path->pathtarget, query->distinctClause, NIL});
  } else if ((stage == UPPERREL_GROUP_AGG || stage == UPPERREL_PARTIAL_GROUP_AGG) &&
             IsPlainGrouping(query)) {
    const auto* request = static_cast<GroupPathExtraData*>(extra);
    Grouping grouping{output->reltarget, query->groupClause, As<List>(request->havingQual)};
    if (stage == UPPERREL_PARTIAL_GROUP_AGG) {
      grouping.target = make_pathtarget_from_tlist(request->targetList);
      grouping.columns = InputsOfRedundantKeys(root, request->targetList);
    }
    PushGrouping(root, stage, *table, output, grouping);
  }
}

}  // namespace hbase_fdw
