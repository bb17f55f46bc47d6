#include "pg/server.h"

#include <fmt/format.h>

#include "pg/guard.h"
#include "pg/options.h"
#include "pg/versions.h"

extern "C" {
#include <foreign/foreign.h>
#include <utils/acl.h>

PGDLLEXPORT Datum hbase_fdw_handler(PG_FUNCTION_ARGS);
}

namespace hbase_fdw {
namespace {

const ForeignServer* ServerById(Oid server_id) {
  return CallPostgres([&]() noexcept { return GetForeignServer(server_id); });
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
    const AclResult result = MayUseServer(server_id, GetUserId());
    if (result != ACLCHECK_OK) aclcheck_error(result, OBJECT_FOREIGN_SERVER, server->servername);
  });
  return {server_id, server->servername, Options(server->options).Name("coprocessor_jar")};
}

Server UsableServer(const std::string& name) {
  return UsableServer(
      CallPostgres([&]() noexcept { return get_foreign_server_oid(name.c_str(), false); }));
}

Options ServerOptions(Oid server_id) { return Options(ServerById(server_id)->options); }

}  // namespace hbase_fdw
