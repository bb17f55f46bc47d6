// The session's clusters. Each user mapping has one of its own, with its connections and tickets.
#pragma once

#include <memory>
#include <vector>

#include "client/cluster.h"
#include "pg/postgres.h"

namespace hbase_fdw {

// The cluster as a PostgreSQL role sees it. It lasts for the session, or until an option changes.
std::shared_ptr<Cluster> ClusterFor(Oid server_id, Oid user_id);

struct SessionCluster {
  Oid server_id;
  std::shared_ptr<Cluster> cluster;
};

std::vector<SessionCluster> SessionClusters();
// Returns false if the session had none for the server. A scan that is under way keeps its own.
bool ForgetClusters(Oid server_id);

}  // namespace hbase_fdw
