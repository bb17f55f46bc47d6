// What the planner knows of one foreign table in a query.
#pragma once

#include "pg/postgres.h"
#include "planner/remote_expression.h"
#include "planner/scan_spec.h"

extern "C" {
#include <nodes/pathnodes.h>
}

namespace hbase_fdw {

// Kept in the RelOptInfo's fdw_private.
struct TableInfo {
  Oid relation_id = InvalidOid;
  RelOptInfo* relation = nullptr;
  List* key_columns = NIL;  // KeyColumns, in the key's order
  List* indexes = NIL;      // UsableIndexes
  bool reads_backwards = true;
  bool has_policies = false;  // of row security, anywhere in the query

  // What every scan of it has in common. Here and in paths, Vars have the table's own range index.
  ScanSpec spec;
  const char* grouping_refusal = nullptr;  // why GROUP BY, DISTINCT or aggregates stay local

  // Set if the query was rewritten to take groups from the scan in place of rows.
  ScanSpec* early_grouping = nullptr;
  List* scan_target_list = NIL;

  // PostgreSQL runs an uncorrelated subquery only when a row first needs its value, and it may
  // fail. Regions would need the value beforehand.
  Bitmapset* subquery_parameters = nullptr;
  [[nodiscard]] bool NeedsSubquery(const void* expression) const noexcept;

  [[nodiscard]] Translator NewTranslator() const {
    return {relation_id, relation->relid, has_policies};
  }

  // Null for any other relation.
  static TableInfo* Of(const RelOptInfo* relation);
};

// UPDATE, DELETE and FOR UPDATE keep each table's row, to check it again after a concurrent update.
inline bool MustKeepRows(const PlannerInfo* root) {
  const CmdType command = root->parse->commandType;
  return root->rowMarks != NIL || (command != CMD_SELECT && command != CMD_INSERT);
}

void GetForeignRelSize(PlannerInfo* root, RelOptInfo* relation, Oid relation_id) noexcept;

}  // namespace hbase_fdw
