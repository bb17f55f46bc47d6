// The SQL functions about the session's own connections.
#include "pg/functions/function_call.h"

#include "pg/session_clusters.h"
#include "pg/versions.h"

extern "C" {
#include <foreign/foreign.h>
#include <miscadmin.h>
#include <utils/acl.h>
}

namespace hbase_fdw {
namespace {

// Null if it has been dropped, or if the current user may not use it.
const char* VisibleName(Oid server_id) noexcept {
  const ForeignServer* server = GetForeignServerExtended(server_id, FSV_MISSING_OK);
  const bool is_visible = server != nullptr && MayUseServer(server_id, GetUserId()) == ACLCHECK_OK;
  return is_visible ? server->servername : nullptr;
}

}  // namespace

HBASE_FDW_FUNCTION(hbase_connections) {
  call.StartRows();
  for (const SessionCluster& each : SessionClusters()) {
    const char* name = CallPostgres([&]() noexcept { return VisibleName(each.server_id); });
    if (name == nullptr) continue;
    for (const OpenConnection& connection : each.cluster->transport().Connections()) {
      call.AddRow(
          {TextField(name), TextField(FromUtf8(each.cluster->options().Identity())),
           TextField(connection.server.ToString()), TextField(std::string(connection.service)),
           Int32GetDatum(static_cast<int32_t>(connection.calls)), BoolGetDatum(connection.uses_tls),
           connection.protection ? TextField(NameOf(*connection.protection)) : ResultField()});
    }
  }
}

HBASE_FDW_FUNCTION(hbase_disconnect) {
  call.Return(BoolGetDatum(ForgetClusters(call.server().id)));
}

}  // namespace hbase_fdw
