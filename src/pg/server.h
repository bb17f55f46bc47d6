// Foreign servers, and the session's connections to them.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "client/cluster.h"
#include "pg/postgres.h"

namespace hbase_fdw {

struct Server {
  Oid id;
  std::string name;
  std::optional<std::string> coprocessor_jar;
};

// Whether the server is one of this wrapper's.
bool IsHBaseServer(Oid server_id) noexcept;

// For SQL functions. These throw unless it is this wrapper's server and the current user has USAGE.
Server UsableServer(Oid server_id);
Server UsableServer(const std::string& name);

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
