#include "planner/scan_path.h"

#include <algorithm>

#include "planner/costs.h"
#include "planner/limit_pushdown.h"

extern "C" {
#include <optimizer/cost.h>
#include <optimizer/pathnode.h>
}

namespace hbase_fdw {

void GetForeignPaths(PlannerInfo* root, RelOptInfo* relation, Oid /*relation_id*/) noexcept {
  const TableInfo& table = *TableInfo::Of(relation);
  ScanSpec spec = table.spec;
  spec.outputs = relation->reltarget->exprs;
  PushLimit(root, relation, spec);

  double rows = relation->rows;
  double rows_sent = table.rows_passing_remote;
  if (spec.operation == Operation::kTopN && root->limit_tuples > 0) {
    rows = rows_sent = std::min(rows, root->limit_tuples);
  }
  QualCost local;
  cost_qual_eval(&local, table.local, root);
  const Cost startup = kRoundTripCost + local.startup;
  const Cost total = startup + ReadCost(table, spec, rows_sent) + rows_sent * local.per_tuple;
  add_path(relation,
           As<Path>(create_foreignscan_path(root, relation, nullptr, rows, startup, total, NIL,
                                            relation->lateral_relids, nullptr, spec.ToList())));
}

}  // namespace hbase_fdw
