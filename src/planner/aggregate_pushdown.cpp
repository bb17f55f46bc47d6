#include "planner/aggregate_pushdown.h"

#include <algorithm>

#include "planner/costs.h"
#include "planner/remote_aggregate.h"
#include "planner/row_independence.h"

extern "C" {
#include <optimizer/cost.h>
#include <optimizer/optimizer.h>
#include <optimizer/pathnode.h>
#include <optimizer/planner.h>
#include <optimizer/prep.h>
#include <optimizer/tlist.h>
#include <utils/selfuncs.h>
}

namespace hbase_fdw {
namespace {

// A group arrives once from each page that meets it.
constexpr double kCopiesOfGroup = 4;

struct Grouping {
  PathTarget* target;  // what the finished groups must give
  List* clauses;       // SortGroupClauses
  List* pathkeys;      // their order
  List* having;
  AggSplit split;
};

// The scan's output: the keys, then a state for each aggregate.
class PartialTarget {
 public:
  explicit PartialTarget(const TableInfo& table) noexcept
      : spec(table.spec), translator_(table.NewTranslator()) {}

  bool Build(const Grouping& grouping) noexcept {
    for (int i = 0; i < list_length(grouping.target->exprs); ++i) {
      const Index reference = get_pathtarget_sortgroupref(grouping.target, i);
      const bool is_key =
          reference != 0 && get_sortgroupref_clause_noerr(reference, grouping.clauses);
      if (is_key && !AddKey(Nth<Expr>(grouping.target->exprs, i), reference)) return false;
    }
    if (!AddInputsOf(As<Node>(list_concat_copy(grouping.target->exprs, grouping.having)))) {
      return false;
    }
    for (const Aggref* aggregate : Items<Aggref>(spec.aggregates)) {
      Aggref* partial = Copy(aggregate);
      mark_partial_aggref(partial, AGGSPLIT_INITIAL_SERIAL);
      add_column_to_pathtarget(target, As<Expr>(partial), 0);
    }
    spec.operation = Operation::kAggregate;
    spec.outputs = list_concat_copy(spec.group_keys, spec.aggregates);
    return true;
  }

  [[nodiscard]] const char* refusal() const { return translator_.refusal(); }

  ScanSpec spec;
  PathTarget* target = create_empty_pathtarget();

 private:
  bool AddKey(Expr* key, Index reference) noexcept {
    // setrefs.c would take it for one of the scan's outputs, and a rescan would not notice that
    // its parameters had changed.
    if (!IsA(key, Const) && IsRowIndependent(key)) {
      translator_.Refuse("A group key is the same for every row. Leave it out of the GROUP BY.");
      return false;
    }
    if (translator_.Translate(key) == nullptr) return false;
    spec.group_keys = lappend(spec.group_keys, key);
    add_column_to_pathtarget(target, key, reference);
    return true;
  }

  // Adds what the Finalize node needs in order to compute an expression.
  bool AddInputsOf(Node* node) noexcept {
    if (node == nullptr || list_member(spec.group_keys, node)) return true;
    if (IsA(node, Aggref)) {
      spec.aggregates = list_append_unique(spec.aggregates, node);
      return TranslateAggregate(translator_, As<Aggref>(node)) != nullptr;
    }
    if (IsA(node, GroupingFunc)) return true;
    // Simplification can leave a column where the query had a key. Finer groups do no harm.
    if (IsA(node, Var) || IsA(node, PlaceHolderVar)) return AddKey(As<Expr>(node), 0);
    return !AnyChild(node, [&](Node* child) { return !AddInputsOf(child); });
  }

  Translator translator_;
};

void AddFinalizePaths(PlannerInfo* root, RelOptInfo* output, const Grouping& grouping, Path* scan,
                      double groups) noexcept {
  AggClauseCosts costs{};
  if (grouping.split != AGGSPLIT_SIMPLE) get_agg_clause_costs(root, grouping.split, &costs);
  const auto add = [&](AggStrategy strategy, Path* input) {
    add_path(output, As<Path>(create_agg_path(root, output, input, grouping.target, strategy,
                                              grouping.split, grouping.clauses, grouping.having,
                                              &costs, groups)));
  };
  if (grouping.clauses == NIL) {
    add(AGG_PLAIN, scan);
    return;
  }
  if (grouping_is_hashable(grouping.clauses)) add(AGG_HASHED, scan);
  if (grouping_is_sortable(grouping.clauses)) {
    add(AGG_SORTED, grouping.pathkeys == NIL
                        ? scan
                        : As<Path>(create_sort_path(root, output, scan, grouping.pathkeys, -1)));
  }
}

// Returns why the grouping stays local, or null.
const char* PushGrouping(PlannerInfo* root, const RelOptInfo* input, RelOptInfo* output,
                         const Grouping& grouping) noexcept {
  const TableInfo& table = *TableInfo::Of(input);
  if (table.local != NIL) return "Rows are grouped locally, since they are filtered locally.";
  if (!bms_is_empty(input->lateral_relids)) return "Regions do not group rows for a lateral join.";
  PartialTarget partial(table);
  if (!partial.Build(grouping)) return partial.refusal();

  const double groups =
      estimate_num_groups(root, partial.spec.group_keys, input->rows, nullptr, nullptr);
  const double states = std::min(input->rows, groups * kCopiesOfGroup);
  // The regions compute the target, and its cost is counted with theirs.
  set_pathtarget_cost_width(root, partial.target)->cost = {};
  ForeignPath* scan = create_foreign_upper_path(
      root, output, partial.target, states, kRoundTripCost,
      kRoundTripCost + ReadCost(table, partial.spec, states), NIL, nullptr, partial.spec.ToList());

  // Sending groups is never much worse than sending rows, and the estimate of their number is too
  // poor to decide by: it takes time buckets for unique values. So the local paths are dropped.
  output->pathlist = NIL;
  output->fdw_private = input->fdw_private;
  AddFinalizePaths(root, output, grouping, As<Path>(scan), groups);
  return nullptr;
}

}  // namespace

void GetForeignUpperPaths(PlannerInfo* root, UpperRelationKind stage, RelOptInfo* input,
                          RelOptInfo* output, void* extra) noexcept {
  if (!IS_SIMPLE_REL(input) || input->fdw_private == nullptr || IS_DUMMY_REL(input)) return;
  TableInfo& table = *TableInfo::Of(input);
  const Query* query = root->parse;
  if (!table.spec.pushdown) return;

  if (stage == UPPERREL_GROUP_AGG) {
    Node* having = static_cast<GroupPathExtraData*>(extra)->havingQual;
    if (query->groupingSets != NIL) {
      table.grouping_refusal = "Regions do not run ROLLUP, CUBE or GROUPING SETS.";
    } else if (query->hasAggs || query->groupClause != NIL) {
      table.grouping_refusal =
          PushGrouping(root, input, output,
                       {output->reltarget, query->groupClause, root->group_pathkeys,
                        As<List>(having), AGGSPLIT_FINAL_DESERIAL});
    }
  } else if (stage == UPPERREL_DISTINCT) {
    if (query->hasDistinctOn || query->hasTargetSRFs) {
      table.grouping_refusal =
          "Regions do not run DISTINCT ON, or DISTINCT on set-returning calls.";
    } else {
      table.grouping_refusal =
          PushGrouping(root, input, output,
                       {input->cheapest_total_path->pathtarget, query->distinctClause,
                        root->distinct_pathkeys, NIL, AGGSPLIT_SIMPLE});
    }
  }
}

}  // namespace hbase_fdw
