#include "planner/conditions.h"

#include <algorithm>
#include <limits>
#include <tuple>

#include "planner/boolean_conditions.h"
#include "planner/costs.h"
#include "planner/row_independence.h"

extern "C" {
#include <optimizer/cost.h>
#include <optimizer/optimizer.h>
#include <optimizer/paramassign.h>
}

namespace hbase_fdw {
namespace {

// A seek skips no fewer rows than a block holds, so it reads more than pass.
constexpr double kLeastShareReadBySeeking = 0.02;

Node* WithParameters(PlannerInfo* root, Node* node, Index own, Conditions::Stage stage) noexcept {
  if (IsA(node, PlaceHolderVar)) return node;
  if (!IsA(node, Var)) {
    return MapChildren(node, [&](Node* child) { return WithParameters(root, child, own, stage); });
  }
  Var* column = As<Var>(node);
  if (column->varno == static_cast<int>(own)) return node;
  if (stage == Conditions::Stage::kPlan) return As<Node>(replace_nestloop_param_var(root, column));
  Param* stand_in = makeNode(Param);
  stand_in->paramkind = PARAM_EXEC;
  stand_in->paramtype = column->vartype;
  stand_in->paramtypmod = column->vartypmod;
  stand_in->paramcollid = column->varcollid;
  return As<Node>(stand_in);
}

// An index scan, too, runs a subquery before its first row if a condition compares with its value.
bool UsesSubqueryOnlyAsOperand(const TableInfo& table, const Node* clause) noexcept {
  if (!table.NeedsSubquery(clause) || IsRowIndependent(clause)) return true;
  if (!IsA(clause, OpExpr) && !IsA(clause, ScalarArrayOpExpr)) return false;
  const List* operands =
      IsA(clause, OpExpr) ? As<OpExpr>(clause)->args : As<ScalarArrayOpExpr>(clause)->args;
  return !AnyChild(operands, [&](const Node* operand) {
    return table.NeedsSubquery(operand) && !IsRowIndependent(operand);
  });
}

List* Members(const List* list, const Bitmapset* positions) noexcept {
  List* members = NIL;
  for (int i = -1; (i = bms_next_member(positions, i)) >= 0;) {
    members = lappend(members, list_nth(list, i));
  }
  return members;
}

}  // namespace

List* InExecutionOrder(PlannerInfo* root, List* conditions) noexcept {
  const auto rank = [&](const ListCell& cell) {
    auto* condition = static_cast<RestrictInfo*>(cell.ptr_value);
    const Cost cost = condition->eval_cost.per_tuple;
    const bool is_harmless = condition->leakproof && cost < 10 * cpu_operator_cost;
    return std::tuple(!condition->pseudoconstant, is_harmless ? 0 : condition->security_level,
                      cost);
  };
  if (conditions == NIL) return NIL;
  QualCost unused;
  cost_qual_eval(&unused, conditions, root);  // fills in eval_cost
  std::ranges::stable_sort(conditions->elements, conditions->elements + conditions->length, {},
                           rank);
  return conditions;
}

Conditions::Conditions(PlannerInfo* root, const TableInfo& table, const List* join_conditions,
                       Stage stage) noexcept
    : root_(root),
      relation_(table.relation),
      all_(InExecutionOrder(root, list_concat_copy(relation_->baserestrictinfo, join_conditions))) {
  Translator translator = table.NewTranslator();
  Index least_local_level = std::numeric_limits<Index>::max();
  for (RestrictInfo* condition : Items<RestrictInfo>(all_)) {
    const bool is_join = list_member_ptr(join_conditions, condition);
    Node* clause = As<Node>(condition->clause);
    if (is_join) clause = WithParameters(root, clause, relation_->relid, stage);
    RemoteExpression* remote = translator.Translate(clause);
    if (!UsesSubqueryOnlyAsOperand(table, clause)) {
      remote = translator.Refuse(
          "Regions use a subquery's value only as one side of a whole condition.");
    } else if (!condition->leakproof && condition->security_level > least_local_level) {
      // The counts of rows would tell what it says of rows that the policy hides.
      remote = translator.Refuse(
          "A condition that is not leakproof must follow a policy that runs locally.");
    }
    if (remote != nullptr) {
      RestoreBooleanEqualities(*remote);
      shippable_ = lappend(shippable_, condition);
      clauses_ = lappend(clauses_, clause);
      translated_ = lappend(translated_, remote);
      continue;
    }
    local_ = lappend(local_, condition);
    least_local_level = std::min(least_local_level, condition->security_level);
    if (!is_join)
      refusals_ = list_append_unique(refusals_, makeString(pstrdup(translator.refusal())));
  }
  key_use_ = ForeseeKeyUse(table.key_columns, translated_);
  if (!is_lookup() && table.indexes != NIL) ChooseIndex(table.indexes);
  const Bitmapset* narrowing = bms_union(key_use_.conditions, index_use_.conditions);
  for (const RestrictInfo* used : Items<RestrictInfo>(Members(shippable_, narrowing))) {
    narrows_by_join_ |= list_member_ptr(join_conditions, used);
  }
}

void Conditions::ChooseIndex(const List* indexes) noexcept {
  Cost least = enable_seqscan ? CostOfRanges(RowsRead()) : std::numeric_limits<Cost>::infinity();
  for (const UsableIndex* index : Items<UsableIndex>(indexes)) {
    Bitmapset* used = ForeseeKeyUse(index->columns, translated_).conditions;
    if (used == nullptr) continue;
    const IndexUse use{index, used, RowsLeftBy(Members(shippable_, used)),
                       RowsLeftBy(Members(shippable_, bms_union(used, key_use_.conditions)))};
    const Cost cost = CostByIndex(use.entries, use.rows);
    if (cost >= least) continue;
    least = cost;
    index_use_ = use;
  }
}

double Conditions::RowsLeftBy(List* conditions) const noexcept {
  const int own = static_cast<int>(relation_->relid);
  const double rows =
      relation_->tuples * clauselist_selectivity(root_, conditions, own, JOIN_INNER, nullptr);
  return clamp_row_est(is_lookup() ? std::min(rows, key_use_.keys) : rows);
}

double Conditions::RowsRead() const noexcept {
  if (is_lookup()) return clamp_row_est(key_use_.keys);
  if (uses_index()) return index_use_.rows;
  List* narrowing = Members(shippable_, key_use_.conditions);
  const double in_ranges = RowsLeftBy(narrowing);
  return std::max(RowsLeftBy(list_concat(narrowing, Members(shippable_, key_use_.seek_conditions))),
                  in_ranges * kLeastShareReadBySeeking);
}

double Conditions::RowsPassingRemote() const noexcept { return RowsLeftBy(shippable_); }

double Conditions::RowsPassing() const noexcept { return RowsLeftBy(all_); }

List* Conditions::Place(ScanSpec& spec, bool is_gated) const noexcept {
  spec.key_conditions = Members(clauses_, key_use_.conditions);
  if (spec.FiltersRemotely()) spec.seek_conditions = Members(clauses_, key_use_.seek_conditions);
  if (uses_index()) {
    spec.UseIndex(*index_use_.index);
    spec.index_conditions = Members(clauses_, index_use_.conditions);
  }
  if (spec.pushdown) spec.kept_local = refusals_;
  // With pushdown off, the key's conditions still give the ranges.
  spec.conditions = spec.pushdown ? NIL : spec.key_conditions;

  List* qual = NIL;
  int next = 0;
  for (RestrictInfo* condition : Items<RestrictInfo>(all_)) {
    const int position = list_member_ptr(local_, condition) ? kNowhere : next++;
    if (is_gated && condition->pseudoconstant) continue;
    // A Get runs no condition, so those that did not make its key are shown as a local filter.
    const bool is_remote = spec.pushdown && position != kNowhere &&
                           (spec.FiltersRemotely() || bms_is_member(position, key_use_.conditions));
    if (is_remote) {
      spec.conditions = lappend(spec.conditions, list_nth(clauses_, position));
    } else {
      qual = lappend(qual, condition->clause);
    }
    spec.is_remote = lappend_int(spec.is_remote, is_remote);
  }
  return qual;
}

}  // namespace hbase_fdw
