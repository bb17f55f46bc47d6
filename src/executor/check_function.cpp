// The SQL function hbase_check_table.
#include <fmt/format.h>

#include "executor/table_check.h"
#include "pg/functions/function_call.h"
#include "pg/functions/rights.h"

namespace hbase_fdw {

HBASE_FDW_FUNCTION(hbase_check_table) {
  const TableMapping table = ReadableTable(DatumGetObjectId(call.Argument(0)));
  const std::shared_ptr<Cluster> cluster = ClusterOfCurrentUser(UsableServer(table.server_id));
  call.StartRows();
  for (const TableProblem& problem : CheckTable(table, cluster, /*looks_elsewhere=*/true)) {
    call.AddRow({TextField(problem.item), TextField(problem.is_error ? "error" : "warning"),
                 TextField(fmt::format("{}. {}", problem.message, problem.detail)),
                 problem.hint.empty() ? ResultField() : TextField(problem.hint)});
  }
}

}  // namespace hbase_fdw
