#include "pg/server.h"

#include <fmt/format.h>

#include <map>
#include <utility>

#include "pg/backend_process.h"
#include "pg/guard.h"
#include "pg/options.h"

extern "C" {
#include <foreign/foreign.h>
#include <utils/acl.h>
#include <utils/syscache.h>

PGDLLEXPORT Datum hbase_fdw_handler(PG_FUNCTION_ARGS);
}

namespace hbase_fdw {
namespace {

const ForeignServer* ServerById(Oid server_id) {
  return CallPostgres([&]() noexcept { return GetForeignServer(server_id); });
}

// A role may create its own mapping, so one that names no user must not hide PUBLIC's.
std::optional<std::string> MappedUser(Oid server_id, Oid user_id) {
  for (const Oid role : {user_id, InvalidOid}) {
    const List* options = CallPostgres([&]() noexcept {
      const bool exists = SearchSysCacheExists2(USERMAPPINGUSERSERVER, ObjectIdGetDatum(role),
                                                ObjectIdGetDatum(server_id));
      return exists ? GetUserMapping(role, server_id)->options : NIL;
    });
    if (auto user = Options(options).Name("user")) return user;
  }
  return std::nullopt;
}

ClusterOptions ClusterOptionsFor(Oid server_id, Oid user_id) {
  const Options given(ServerById(server_id)->options);
  ClusterOptions options;
  options.hosts = ParseHosts(given.Text("hosts").value_or(""));
  options.user = MappedUser(server_id, user_id).value_or(options.user);
  options.connect_timeout = given.Duration("connect_timeout").value_or(options.connect_timeout);
  options.call_timeout = given.Duration("call_timeout").value_or(options.call_timeout);
  options.retry_timeout = given.Duration("retry_timeout").value_or(options.retry_timeout);
  return options;
}

}  // namespace

bool IsHBaseServer(Oid server_id) noexcept {
  const Oid handler = GetForeignDataWrapper(GetForeignServer(server_id)->fdwid)->fdwhandler;
  if (!OidIsValid(handler)) return false;
  FmgrInfo function;
  fmgr_info(handler, &function);
  return function.fn_addr == hbase_fdw_handler;
}

Server UsableServer(Oid server_id) {
  const ForeignServer* server = ServerById(server_id);
  if (!CallPostgres([&]() noexcept { return IsHBaseServer(server_id); })) {
    throw Error(sqlstate::kWrongObjectType,
                fmt::format(R"(server "{}" does not use hbase_fdw)", server->servername), "",
                "Name a server that was created with FOREIGN DATA WRAPPER hbase_fdw.");
  }
  CallPostgres([&]() noexcept {
    const AclResult result = pg_foreign_server_aclcheck(server_id, GetUserId(), ACL_USAGE);
    if (result != ACLCHECK_OK) aclcheck_error(result, OBJECT_FOREIGN_SERVER, server->servername);
  });
  return {server_id, server->servername, Options(server->options).Name("coprocessor_jar")};
}

Server UsableServer(const std::string& name) {
  return UsableServer(
      CallPostgres([&]() noexcept { return get_foreign_server_oid(name.c_str(), false); }));
}

std::shared_ptr<Cluster> ClusterFor(Oid server_id, Oid user_id) {
  HostProcess& process = BackendProcess();  // First, so that it outlives the clusters.
  static std::map<std::pair<Oid, std::string>, std::shared_ptr<Cluster>> clusters;
  ClusterOptions options = ClusterOptionsFor(server_id, user_id);
  auto& cluster = clusters[{server_id, options.user}];
  if (cluster) cluster->SettleWrites();
  if (!cluster || cluster->options() != options) {
    cluster = std::make_shared<Cluster>(std::move(options), process);
  }
  return cluster;
}

}  // namespace hbase_fdw
