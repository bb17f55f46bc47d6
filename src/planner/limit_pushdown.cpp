#include "planner/limit_pushdown.h"

#include "planner/row_independence.h"

extern "C" {
#include <optimizer/optimizer.h>
}

namespace hbase_fdw {
namespace {

// Whether each row of the table that passes its conditions is one row under the Limit.
bool FeedsLimitDirectly(const PlannerInfo* root) {
  const Query* query = root->parse;
  return bms_membership(root->all_baserels) == BMS_SINGLETON && !query->hasAggs &&
         query->groupClause == NIL && query->groupingSets == NIL && !root->hasHavingQual &&
         query->distinctClause == NIL && !query->hasWindowFuncs && !query->hasTargetSRFs &&
         query->rowMarks == NIL && query->limitOption != LIMIT_OPTION_WITH_TIES;
}

Const* Bigint(int64 value) noexcept {
  return makeConst(INT8OID, -1, InvalidOid, sizeof(int64), Int64GetDatum(value), false,
                   FLOAT8PASSBYVAL);
}

void PushTopN(const PlannerInfo* root, const TableInfo& table, List* limit,
              ScanSpec& spec) noexcept {
  ScanSpec top = spec;
  Translator translator = table.NewTranslator();
  for (SortGroupClause* order : Items<SortGroupClause>(root->parse->sortClause)) {
    Node* key = get_sortgroupclause_expr(order, root->processed_tlist);
    const plan::Function comparison = ComparisonOf(order->sortop);
    if ((comparison != plan::LESS && comparison != plan::GREATER) || table.NeedsSubquery(key))
      return;
    if (translator.TranslateOrdered(key, exprCollation(key)) == nullptr) {
      spec.top_n_refusal = list_make1(makeString(psprintf("ORDER BY: %s", translator.refusal())));
      return;
    }
    top.sort_keys = lappend(top.sort_keys, key);
    top.descending = lappend_int(top.descending, comparison == plan::GREATER);
    top.nulls_first = lappend_int(top.nulls_first, order->nulls_first);
  }
  top.operation = Operation::kTopN;
  top.limit = limit;
  spec = top;
}

}  // namespace

List* RowsWanted(const PlannerInfo* root) noexcept {
  const Query* query = root->parse;
  if (query->limitCount == nullptr) return NIL;
  List* terms = list_make1(query->limitCount);
  if (query->limitOffset != nullptr) terms = lappend(terms, query->limitOffset);
  return IsRowIndependent(terms) ? terms : NIL;
}

void PushLimit(const PlannerInfo* root, const TableInfo& table, const Conditions& conditions,
               const List* pathkeys, ScanSpec& spec) noexcept {
  if (!FeedsLimitDirectly(root)) return;
  List* limit = RowsWanted(root);
  // EXISTS has no LIMIT of its own, but says how many rows it will fetch.
  if (limit == NIL && root->sort_pathkeys == NIL && root->tuple_fraction >= 1) {
    limit = list_make1(Bigint(static_cast<int64>(root->tuple_fraction)));
  }
  if (limit == NIL) return;
  const bool filters_all = spec.FiltersRemotely() && conditions.local() == NIL;
  if (root->sort_pathkeys == NIL) {
    spec.limit = limit;
  } else if (pathkeys == NIL) {
    if (filters_all && table.relation->reloptkind == RELOPT_BASEREL)
      PushTopN(root, table, limit, spec);
  } else {
    // An Incremental Sort reads one row more, to see that the last of them has no equal.
    const bool is_sorted = list_length(pathkeys) == list_length(root->sort_pathkeys);
    spec.limit = is_sorted ? limit : lappend(limit, Bigint(1));
    if (filters_all) spec.operation = Operation::kTopN;
  }
}

}  // namespace hbase_fdw
