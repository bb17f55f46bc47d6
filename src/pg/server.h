// Foreign servers, and the session's connections to them.
#pragma once

#include <memory>
#include <optional>
#include <string>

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

}  // namespace hbase_fdw
