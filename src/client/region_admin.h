// Compacts and splits regions, and waits until that is done.
#pragma once

#include <string>

#include "client/cluster.h"

namespace hbase_fdw {

// A major compaction of every region.
void CompactTable(Cluster& cluster, const std::string& table);

// Returns false if a region starts at the key already.
bool SplitTable(Cluster& cluster, const std::string& table, const std::string& key);

}  // namespace hbase_fdw
