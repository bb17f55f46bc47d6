// Foreign servers, as the catalog has them.
#pragma once

#include <optional>
#include <string>

#include "pg/options.h"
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

Options ServerOptions(Oid server_id);

}  // namespace hbase_fdw
