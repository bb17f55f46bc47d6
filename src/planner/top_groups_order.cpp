#include "planner/top_groups_order.h"

#include <optional>

#include "pg/aggregate_catalog.h"
#include "pg/types.h"
#include "planner/limit_pushdown.h"
#include "planner/remote_expression.h"

extern "C" {
#include <utils/fmgroids.h>
}

namespace hbase_fdw {
namespace {

std::optional<Measure> MeasureOf(const Aggref* aggregate) noexcept {
  switch (aggregate->aggfnoid) {
    case F_COUNT_:
    case F_COUNT_ANY:
      return aggregate->aggdistinct != NIL ? Measure::kDistinctCount : Measure::kCount;
    case F_SUM_INT2:
    case F_SUM_INT4:
    case F_SUM_INT8:
    case F_SUM_NUMERIC:
      return Measure::kValue;
    case F_AVG_INT2:
    case F_AVG_INT4:
    case F_AVG_INT8:
    case F_AVG_NUMERIC:
      return Measure::kMean;
    default:
      const Kind kind = KindOf(aggregate->aggtype);
      const bool is_extreme = OidIsValid(LookUpAggregate(aggregate->aggfnoid).sort_operator);
      const bool is_exact = (IsNumber(kind) && !IsFloat(kind)) || IsDateOrTimestamp(kind);
      return is_extreme && is_exact ? std::optional(Measure::kValue) : std::nullopt;
  }
}

}  // namespace

void RankGroups(const PlannerInfo* root, const PathTarget* target, ScanSpec& spec) noexcept {
  const Query* query = root->parse;
  List* limit = RowsWanted(root);
  if (limit == NIL || query->sortClause == NIL || query->distinctClause != NIL ||
      query->hasWindowFuncs || query->hasTargetSRFs) {
    return;
  }
  const auto* order = Nth<SortGroupClause>(query->sortClause, 0);
  const List* keys = spec.FinalKeys();
  const Aggref* ranked = nullptr;
  for (int i = 0; i < list_length(target->exprs); ++i) {
    const Expr* output = Nth<Expr>(target->exprs, i);
    if (IsA(output, Aggref)) {
      if (get_pathtarget_sortgroupref(target, i) == order->tleSortGroupRef) {
        ranked = As<Aggref>(output);
      }
    } else if (!IsA(output, Const) && !list_member(keys, output)) {
      return;  // It might raise an error for a group that is left out.
    }
  }
  const std::optional<Measure> measure = ranked ? MeasureOf(ranked) : std::nullopt;
  const plan::Function comparison = ComparisonOf(order->sortop);
  if (!measure || (comparison != plan::LESS && comparison != plan::GREATER)) return;

  const List* aggregates = spec.FinalAggregates();
  spec.ranked_aggregate = 0;
  while (!equal(list_nth(aggregates, spec.ranked_aggregate), ranked)) ++spec.ranked_aggregate;
  spec.rank_measure = *measure;
  spec.descending = list_make1_int(comparison == plan::GREATER);
  spec.limit = limit;
}

}  // namespace hbase_fdw
