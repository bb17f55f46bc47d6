// What scans, writes and ANALYZE share in reaching a table.
#pragma once

#include <string>
#include <utility>

#include "core/read_request.h"
#include "pg/table_mapping.h"

extern "C" {
#include <nodes/execnodes.h>
}

namespace hbase_fdw {

// A row's key and cells are not for someone who may read only some columns, or only a view.
bool MayReadWholeTable(const TableMapping& table);

// A read of the keys that the plan's conditions allow, under the session's settings.
ReadRequest NewReadRequest(const TableMapping& table, plan::Plan plan, bool pushdown);

// Marks an HBase table as being read by this backend, for as long as it lives.
class ReadMark {
 public:
  ReadMark(std::string hbase_name, const EState* statement);
  ReadMark(const ReadMark&) = delete;
  ReadMark& operator=(const ReadMark&) = delete;
  ~ReadMark();

  // Two servers may lead to one cluster, so only the name counts.
  static bool ExistsFor(const std::string& hbase_name);
  static size_t CountFor(const std::string& hbase_name, const EState* statement);

 private:
  std::pair<std::string, const EState*> read_;
};

}  // namespace hbase_fdw
