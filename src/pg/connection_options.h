// From the options of a server and a user mapping to the client's.
#pragma once

#include "client/cluster_options.h"
#include "pg/options.h"

namespace hbase_fdw {

// Both throw if the options contradict each other.
ClusterOptions ClusterOptionsOf(const Options& server);
void AddIdentity(const Options& mapping, ClusterOptions& options);

// Of a user mapping alone.
void CheckIdentity(const Options& mapping);

}  // namespace hbase_fdw
