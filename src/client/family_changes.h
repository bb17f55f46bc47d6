// Changes a family's settings, which go by the names and values of the HBase shell.
#pragma once

#include <string>

#include "client/cluster.h"

namespace hbase_fdw {

// A setting without a value goes back to its default. The table's regions reopen.
void AlterFamily(Cluster& cluster, const std::string& table, const std::string& family,
                 const AttributeChanges& settings);

}  // namespace hbase_fdw
