#include "planner/table_info.h"

#include "pg/guard.h"
#include "pg/settings.h"
#include "pg/table_mapping.h"
#include "planner/conditions.h"
#include "planner/costs.h"
#include "planner/early_grouping.h"
#include "planner/key_columns.h"
#include "planner/row_independence.h"
#include "planner/usable_indexes.h"

extern "C" {
#include <foreign/fdwapi.h>
#include <optimizer/cost.h>
}

namespace hbase_fdw {
namespace {

// Before ANALYZE. People put large tables in HBase, and a small guess would have joins rescan them.
constexpr double kAssumedRows = 100'000;

// Asking HBase costs a round trip, which a lookup by key should not pay.
bool MayUseIndex(PlannerInfo* root, const TableInfo& table) noexcept {
  if (!table.spec.pushdown || !enable_indexscan) return false;
  const Conditions conditions(root, table);
  return !conditions.is_lookup() &&
         (conditions.translated() != NIL || table.relation->joininfo != NIL ||
          table.relation->has_eclass_joins);
}

void DescribeKeys(PlannerInfo* root, TableInfo& info) {
  const TableMapping table = LoadTableMapping(info.relation_id);
  info.key_columns = KeyColumnsOf(table);
  const bool has_whole_rows = table.cell_versions == 0 && !table.series;
  info.reads_backwards = has_whole_rows;
  if (has_whole_rows && CallPostgres([&]() noexcept { return MayUseIndex(root, info); })) {
    info.indexes = IndexesOf(table, info.spec.User());
  }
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

Bitmapset* SubqueryParameters(const PlannerInfo* root) noexcept {
  Bitmapset* parameters = nullptr;
  for (; root != nullptr; root = root->parent_root) {
    for (const SubPlan* subquery : Items<SubPlan>(root->init_plans)) {
      for (int i = 0; i < list_length(subquery->setParam); ++i) {
        parameters = bms_add_member(parameters, list_nth_int(subquery->setParam, i));
      }
    }
  }
  return parameters;
}

}  // namespace

bool TableInfo::NeedsSubquery(const void* expression) const noexcept {
  return bms_overlap(ExecutorParametersOf(expression), subquery_parameters);
}

TableInfo* TableInfo::Of(const RelOptInfo* relation) {
  const bool is_ours =
      relation->fdwroutine && relation->fdwroutine->GetForeignRelSize == GetForeignRelSize;
  return is_ours ? static_cast<TableInfo*>(relation->fdw_private) : nullptr;
}

void GetForeignRelSize(PlannerInfo* root, RelOptInfo* relation, Oid relation_id) noexcept {
  TableInfo& table = *Allocate(TableInfo{});
  table.has_policies = root->qual_security_level > 0;
  relation->fdw_private = &table;
  table.relation_id = relation_id;
  table.relation = relation;
  table.spec.pushdown = settings::pushdown != settings::kPushdownOff;
  table.subquery_parameters = SubqueryParameters(root);
  table.spec.conceals_data = MayHideRows(root);
  table.spec.view_owner = relation->userid;
  EnterCpp([&] { DescribeKeys(root, table); });

  if (relation->tuples < 0) relation->tuples = kAssumedRows;
  const Conditions conditions(root, table);
  if (table.spec.pushdown) GroupEarly(root, table, conditions);
  set_baserel_size_estimates(root, relation);
  relation->rows =
      EstimateRead(root, table.early_grouping ? *table.early_grouping : table.spec, conditions)
          .rows;
}

}  // namespace hbase_fdw
