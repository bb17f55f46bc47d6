// Narrows a scan to the rows that an index has entries for. The scan still runs every condition.
#pragma once

#include <memory>
#include <optional>

#include "core/read_request.h"
#include "core/remote_index.h"
#include "executor/row_fields.h"
#include "planner/scan_spec.h"

namespace hbase_fdw {

class IndexReader {
 public:
  IndexReader(const ScanSpec& spec, const TableMapping& table, const RowFields& fields,
              std::shared_ptr<Cluster> cluster);

  // Returns null, or else why it left the request as it was, and the remedy.
  const char* Narrow(ReadRequest& request, Stage stage);

 private:
  const ScanSpec& spec_;
  const RowFields& fields_;
  RemoteIndex index_;
  std::optional<plan::IndexState> state_;  // once the regions are asked
};

}  // namespace hbase_fdw
