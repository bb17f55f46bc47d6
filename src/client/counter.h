// HBase's own counters: cells of eight bytes that a region adds to under the row's lock.
#pragma once

#include <cstdint>
#include <string>

#include "client/cluster.h"

namespace hbase_fdw {

// Returns the new value. It adds exactly once, or else throws.
int64_t AddToCounter(Cluster& cluster, const std::string& table, Increment increment);

}  // namespace hbase_fdw
