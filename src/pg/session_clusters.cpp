#include "pg/session_clusters.h"

#include <fmt/format.h>

#include <map>
#include <utility>

#include "pg/backend_process.h"
#include "pg/connection_options.h"
#include "pg/guard.h"

extern "C" {
#include <access/xact.h>
#include <foreign/foreign.h>
#include <miscadmin.h>
#include <utils/inval.h>
#include <utils/syscache.h>
}

namespace hbase_fdw {
namespace {

struct Entry {
  std::shared_ptr<Cluster> cluster;
  bool is_outdated = false;
};

// By server and user mapping, which is invalid if there is none.
std::map<std::pair<Oid, Oid>, Entry>& Entries() {
  BackendProcess();  // First, so that it outlives the clusters.
  static std::map<std::pair<Oid, Oid>, Entry> entries;
  return entries;
}

// Such changes are rare, so it does not matter whose this is.
void OnCatalogChange(Datum /*unused*/, int /*cache*/, uint32 /*hash*/) noexcept {
  for (auto& [key, entry] : Entries()) entry.is_outdated = true;
}

void CloseAtTransactionEnd(XactEvent event, void* /*unused*/) noexcept {
  if (event != XACT_EVENT_COMMIT && event != XACT_EVENT_ABORT && event != XACT_EVENT_PREPARE)
    return;
  std::erase_if(Entries(), [](const auto& each) {
    return each.second.is_outdated && !each.second.cluster->has_unsettled_writes();
  });
  for (const auto& [key, entry] : Entries())
    entry.cluster->transport().Rest(Pause::kBetweenTransactions);
}

void WatchSession() noexcept {
  static bool is_watching = false;
  if (std::exchange(is_watching, true)) return;
  CacheRegisterSyscacheCallback(FOREIGNSERVEROID, OnCatalogChange, 0);
  CacheRegisterSyscacheCallback(USERMAPPINGOID, OnCatalogChange, 0);
  RegisterXactCallback(CloseAtTransactionEnd, nullptr);
}

// A role may create its own mapping, so one that says nothing must not hide PUBLIC's.
const UserMapping* MappingOf(Oid server_id, Oid user_id) noexcept {
  for (const Oid role : {user_id, InvalidOid}) {
    if (!SearchSysCacheExists2(USERMAPPINGUSERSERVER, ObjectIdGetDatum(role),
                               ObjectIdGetDatum(server_id)))
      continue;
    const UserMapping* mapping = GetUserMapping(role, server_id);
    if (mapping->options != NIL) return mapping;
  }
  return nullptr;
}

// Naming a principal is how a superuser lends them.
void GuardOwnTickets(const ClusterOptions& options, const ForeignServer& server, Oid user_id) {
  if (!options.kerberos || options.kerberos->keytab || options.kerberos->principal) return;
  if (CallPostgres([&]() noexcept { return superuser_arg(user_id); })) return;
  throw Error(
      sqlstate::kInsufficientPrivilege,
      fmt::format(R"(this role has no Kerberos identity on server "{}")", server.servername),
      "Only a superuser may use the tickets of PostgreSQL's own process.",
      R"(Have a superuser create a user mapping with the options "principal" and "keytab".)");
}

// Those of every mapping, since a write under any other could overtake them too.
void SettleWrites(Oid server_id) {
  for (const SessionCluster& each : SessionClusters()) {
    if (each.server_id == server_id) each.cluster->SettleWrites();
  }
}

}  // namespace

std::shared_ptr<Cluster> ClusterFor(Oid server_id, Oid user_id) {
  CallPostgres(WatchSession);
  const ForeignServer* server =
      CallPostgres([&]() noexcept { return GetForeignServer(server_id); });
  const UserMapping* mapping =
      CallPostgres([&]() noexcept { return MappingOf(server_id, user_id); });
  ClusterOptions options = ClusterOptionsOf(Options(server->options));
  AddIdentity(Options(mapping != nullptr ? mapping->options : NIL), options);
  GuardOwnTickets(options, *server, user_id);

  SettleWrites(server_id);
  const std::pair key(server_id, mapping != nullptr ? mapping->umid : InvalidOid);
  const auto found = Entries().find(key);
  if (found != Entries().end() && found->second.cluster->options() == options)
    return found->second.cluster;
  auto cluster = std::make_shared<Cluster>(std::move(options), BackendProcess());
  Entries()[key] = {cluster};
  return cluster;
}

std::vector<SessionCluster> SessionClusters() {
  std::vector<SessionCluster> clusters;
  for (const auto& [key, entry] : Entries()) clusters.push_back({key.first, entry.cluster});
  return clusters;
}

bool ForgetClusters(Oid server_id) {
  SettleWrites(server_id);
  return std::erase_if(Entries(), [&](const auto& each) { return each.first.first == server_id; }) >
         0;
}

}  // namespace hbase_fdw
