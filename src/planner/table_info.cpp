#include "planner/table_info.h"

#include <algorithm>

#include "core/key_part_ranges.h"
#include "pg/guard.h"
#include "pg/settings.h"
#include "pg/table_mapping.h"
#include "planner/key_conditions.h"

extern "C" {
#include <optimizer/cost.h>
#include <optimizer/optimizer.h>
}

namespace hbase_fdw {
namespace {

// Before ANALYZE. People put large tables in HBase, and a small guess would have joins rescan them.
constexpr double kAssumedRows = 100'000;

List* KeyColumnsOf(Oid relation_id) {
  const TableMapping table = LoadTableMapping(relation_id);
  List* columns = NIL;
  for (size_t piece = 0; piece < table.row_key.size(); ++piece) {
    const auto column = std::ranges::find(table.columns, piece, &ColumnMapping::key_piece);
    if (column == table.columns.end()) continue;
    const KeyColumn key{column->number, NarrowsByEquality(table.row_key[piece]),
                        NarrowsByOrder(table.row_key[piece])};
    columns = CallPostgres([&]() noexcept { return lappend(columns, Allocate(key)); });
  }
  return columns;
}

// In the order in which a heap scan would run them: one-time conditions, then by security level,
// then by cost.
List* InExecutionOrder(PlannerInfo* root, const List* conditions) noexcept {
  const auto rank = [&](const ListCell& cell) {
    auto* condition = static_cast<RestrictInfo*>(cell.ptr_value);
    const Cost cost = condition->eval_cost.per_tuple;
    const bool is_harmless = condition->leakproof && cost < 10 * cpu_operator_cost;
    return std::tuple(!condition->pseudoconstant, is_harmless ? 0 : condition->security_level,
                      cost);
  };
  List* ordered = list_copy(conditions);
  if (ordered == NIL) return NIL;
  QualCost unused;
  cost_qual_eval(&unused, ordered, root);  // fills in eval_cost
  std::ranges::stable_sort(ordered->elements, ordered->elements + ordered->length, {}, rank);
  return ordered;
}

// Whether a policy or a barrier view, at any level of the statement, may be hiding rows.
bool MayHideRows(const PlannerInfo* root) {
  for (; root != nullptr; root = root->parent_root) {
    for (const RangeTblEntry* entry : Items<RangeTblEntry>(root->parse->rtable)) {
      if (entry->security_barrier || entry->securityQuals != NIL) return true;
    }
  }
  return false;
}

double RowsPassing(PlannerInfo* root, const RelOptInfo* relation, List* conditions) noexcept {
  return clamp_row_est(relation->tuples *
                       clauselist_selectivity(root, conditions, 0, JOIN_INNER, nullptr));
}

}  // namespace

void GetForeignRelSize(PlannerInfo* root, RelOptInfo* relation, Oid relation_id) noexcept {
  const List* key_columns = EnterCpp([&] { return KeyColumnsOf(relation_id); });
  TableInfo* info = Allocate(TableInfo{relation_id, relation->relid, NIL, NIL, {}, 0, 0, nullptr});
  relation->fdw_private = info;
  ScanSpec& spec = info->spec;
  spec.pushdown = settings::pushdown != settings::kPushdownOff;
  spec.conceals_data = MayHideRows(root);

  Translator translator = info->NewTranslator();
  List* translated = NIL;
  for (auto* condition : Items<RestrictInfo>(InExecutionOrder(root, relation->baserestrictinfo))) {
    if (RemoteExpression* remote = translator.Translate(condition->clause)) {
      translated = lappend(translated, remote);
      info->remote = lappend(info->remote, condition);
      spec.conditions = lappend(spec.conditions, condition->clause);
    } else {
      info->local = lappend(info->local, condition);
      spec.kept_local =
          list_append_unique(spec.kept_local, makeString(pstrdup(translator.refusal())));
    }
  }

  const KeyUse use = ForeseeKeyUse(key_columns, translated);
  for (int i = -1; (i = bms_next_member(use.conditions, i)) >= 0;) {
    spec.key_conditions = lappend(spec.key_conditions, list_nth(spec.conditions, i));
  }
  if (use.is_lookup) spec.operation = Operation::kLookup;

  if (relation->tuples < 0) relation->tuples = kAssumedRows;
  set_baserel_size_estimates(root, relation);
  info->rows_read =
      use.is_lookup ? clamp_row_est(use.keys) : RowsPassing(root, relation, spec.key_conditions);
  info->rows_passing_remote = std::min(info->rows_read, RowsPassing(root, relation, info->remote));
  relation->rows = std::min(relation->rows, info->rows_read);
}

}  // namespace hbase_fdw
