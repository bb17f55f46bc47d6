// What the coprocessor counts on each region server. Any one of a server's regions can tell.
#pragma once

#include <map>
#include <set>
#include <string>

#include "client/cluster.h"
#include "plan.pb.h"

namespace hbase_fdw {

// Asks the regions of these tables, and of those that are known to have the coprocessor. A server
// that has none of them is left out.
std::map<Address, plan::Page> ReadServerCounters(Cluster& cluster, std::set<std::string> tables);

}  // namespace hbase_fdw
