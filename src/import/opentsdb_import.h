// The foreign tables over OpenTSDB's data: points, annotations and uids.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "client/cluster.h"
#include "import/definition.h"
#include "pg/options.h"

namespace hbase_fdw {

// Throws if the options do not fit the data.
std::vector<RemoteTable> OpenTsdbTablesIn(const std::shared_ptr<Cluster>& cluster,
                                          const std::string& hbase_namespace,
                                          const Options& options, size_t sample_rows);

}  // namespace hbase_fdw
