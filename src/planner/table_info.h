// What the planner knows of one foreign table in a query: its size, and where each condition runs.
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
  Oid relation_id;
  Index range_index;
  List* remote;  // RestrictInfos that can be shipped
  List* local;   // the others
  // The scan that enforces `remote`, with its Vars at `range_index`. Paths build on a copy.
  ScanSpec spec;
  double rows_read;
  double rows_passing_remote;
  const char* grouping_refusal;  // why the query's GROUP BY, DISTINCT or aggregates stay local

  [[nodiscard]] Translator NewTranslator() const { return {relation_id, range_index}; }

  static TableInfo* Of(const RelOptInfo* relation) {
    return static_cast<TableInfo*>(relation->fdw_private);
  }
};

void GetForeignRelSize(PlannerInfo* root, RelOptInfo* relation, Oid relation_id) noexcept;

}  // namespace hbase_fdw
