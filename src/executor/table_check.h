// Compares a foreign table's definition with a sample of the rows under it.
#pragma once

#include <string>
#include <vector>

#include "client/cluster.h"
#include "pg/table_mapping.h"

namespace hbase_fdw {

struct TableProblem {
  std::string item;  // a column's name, or row_key
  bool is_error;     // queries fail or lose rows
  // Written like an Error's. Only the last two quote the table's data.
  std::string message;
  std::string detail;
  std::string hint;
};

// With `looks_elsewhere`, findings may tell of cells that the definition does not expose.
std::vector<TableProblem> CheckTable(const TableMapping& table,
                                     const std::shared_ptr<Cluster>& cluster, bool looks_elsewhere);

}  // namespace hbase_fdw
