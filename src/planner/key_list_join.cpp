#include "planner/key_list_join.h"

#include <algorithm>
#include <utility>

#include "core/key_boxes.h"
#include "pg/versions.h"
#include "planner/costs.h"
#include "planner/scan_path.h"
#include "planner/scan_plan.h"

extern "C" {
#include <optimizer/clauses.h>
#include <optimizer/cost.h>
#include <optimizer/optimizer.h>
#include <optimizer/paramassign.h>
#include <optimizer/pathnode.h>
#include <optimizer/paths.h>
#include <optimizer/restrictinfo.h>
#include <optimizer/tlist.h>
}

namespace hbase_fdw {
namespace {

constexpr double kValuesInBatch = 10'000;
constexpr double kRangesInBatch = kMaxCrossedRanges / 2.0;

set_join_pathlist_hook_type next_hook = nullptr;

// `column = value`, with the table's side first, or null if the condition is not of that form.
OpExpr* AsEquality(RestrictInfo* condition, const RelOptInfo* table,
                   const RelOptInfo* other) noexcept {
  if (!condition->can_join || condition->pseudoconstant) return nullptr;
  OpExpr* equality = Copy(As<OpExpr>(condition->clause));
  if (ComparisonOf(equality->opno) != plan::EQUAL) return nullptr;
  const bool is_first = bms_equal(condition->left_relids, table->relids);
  if (!is_first) CommuteOpExpr(equality);
  const bool has_sides =
      IsA(WithoutRelabeling(linitial(equality->args)), Var) &&
      bms_is_subset(is_first ? condition->right_relids : condition->left_relids, other->relids);
  return has_sides && !contain_volatile_functions(As<Node>(equality)) ? equality : nullptr;
}

bool NeedsOnlyColumnsOf(PlannerInfo* root, const RelOptInfo* join,
                        const RelOptInfo* table) noexcept {
  for (int system_column = table->min_attr; system_column < 0; ++system_column) {
    if (table->attr_needed[system_column - table->min_attr] != nullptr) return false;
  }
  return bms_is_subset(pull_varnos(root, As<Node>(join->reltarget->exprs)), table->relids);
}

RestrictInfo* AmongValues(PlannerInfo* root, const RestrictInfo* join, const OpExpr* equality,
                          Param* values) noexcept {
  ScalarArrayOpExpr* among = makeNode(ScalarArrayOpExpr);
  among->opno = equality->opno;
  among->useOr = true;
  among->inputcollid = equality->inputcollid;
  among->args = list_make2(linitial(equality->args), values);
  among->location = -1;
  return NewCondition(root, As<Expr>(among), join->security_level);
}

void AddKeyListPath(PlannerInfo* root, RelOptInfo* join, const TableInfo& table, Path* values,
                    RestrictInfo* condition) noexcept {
  const OpExpr* equality = AsEquality(condition, table.relation, values->parent);
  if (equality == nullptr || !NeedsOnlyColumnsOf(root, join, table.relation)) return;
  const Conditions for_one_value(root, table, list_make1(condition));
  Node* value = Nth<Node>(equality->args, 1);
  const Oid array_type = get_array_type(getBaseType(exprType(value)));
  if (!for_one_value.narrows_by_join() || !OidIsValid(array_type)) return;

  Param* batch = generate_new_exec_param(root, array_type, -1, exprCollation(value));
  List* among = list_make1(AmongValues(root, condition, equality, batch));
  const Conditions conditions(root, table, among);
  if (!conditions.narrows_by_join()) return;
  ScanSpec spec = table.early_grouping && !conditions.is_lookup() ? *table.early_grouping
                                                                  : RowScan(table, conditions);
  spec.batch_parameter = batch->paramid;
  const double buckets = ForeseeKeyUse(table.key_columns, conditions.translated()).buckets;
  spec.batch_size = static_cast<int>(std::clamp(kRangesInBatch / buckets, 1.0, kValuesInBatch));

  PathTarget* target = create_empty_pathtarget();
  add_column_to_pathtarget(target, As<Expr>(value), 0);
  Path* child = As<Path>(create_projection_path(root, values->parent, values,
                                                set_pathtarget_cost_width(root, target)));
  const Estimate each = EstimateRead(root, spec, for_one_value);
  const Cost startup = child->total_cost + kRoundTripCost;
  const PathCost cost{join->rows, startup, startup + values->rows * (each.total - kRoundTripCost)};
  // PostgreSQL asks the relation's own wrapper to make a ForeignPath into a plan.
  join->fdwroutine = table.relation->fdwroutine;
  add_path(join, NewJoinPath(root, join, cost, child, PathPrivate(table, spec, among)));
}

void ConsiderJoin(PlannerInfo* root, RelOptInfo* join, RelOptInfo* outer, RelOptInfo* inner,
                  JoinType type, JoinPathExtraData* extra) noexcept {
  if (next_hook != nullptr) next_hook(root, join, outer, inner, type, extra);
  const TableInfo* table = outer->reloptkind == RELOPT_BASEREL ? TableInfo::Of(outer) : nullptr;
  if (table == nullptr || !table->spec.pushdown || list_length(extra->restrictlist) != 1 ||
      !bms_is_empty(join->lateral_relids) || !bms_is_empty(outer->lateral_relids) ||
      MustKeepRows(root)) {
    return;
  }
  Path* values = inner->cheapest_total_path;
  if (values->param_info != nullptr) return;
  if (type == JOIN_UNIQUE_INNER) {
    if (list_length(extra->sjinfo->semi_rhs_exprs) != 1) return;
    values = As<Path>(create_unique_path(root, inner, values, extra->sjinfo));
  } else if (type != JOIN_INNER || !extra->inner_unique) {
    return;
  }
  AddKeyListPath(root, join, *table, values, Nth<RestrictInfo>(extra->restrictlist, 0));
}

}  // namespace

void InstallKeyListJoinHook() noexcept {
  next_hook = std::exchange(set_join_pathlist_hook, ConsiderJoin);
}

}  // namespace hbase_fdw
