// The SQL functions that change HBase. No transaction undoes them.
#include <fmt/format.h>

#include <string>

#include "client/admin.h"
#include "client/counter.h"
#include "client/entry_tables.h"
#include "client/family_changes.h"
#include "client/region_admin.h"
#include "core/escapes.h"
#include "core/salt_splits.h"
#include "pg/functions/function_call.h"
#include "pg/functions/rights.h"
#include "pg/index_catalog.h"
#include "pg/messages.h"
#include "pg/table_mapping.h"
#include "pg/write_notices.h"

namespace hbase_fdw {
namespace {

std::shared_ptr<Cluster> ClusterToChange(const FunctionCall& call, const Server& server) {
  call.RefuseIfReadOnly();
  RefuseUnlessUpdatable(server);
  return ClusterOfCurrentUser(server);
}

// What a function of (server, table_name, ...) works on, once it is known to be allowed to.
struct Target {
  explicit Target(const FunctionCall& call)
      : server(call.server()), table(call.table_name()), cluster(ClusterToChange(call, server)) {}

  void Switch(bool enabled) const {
    if (SetEnabled(*cluster, table, enabled)) return;
    Notify(fmt::format("HBase table \"{}\" is already {}, skipping", table,
                       enabled ? "enabled" : "disabled"));
  }

  void NotifyOfReopening() const {
    Notify(fmt::format("the regions of HBase table \"{}\" will reopen", table));
  }

  Server server;
  std::string table;
  std::shared_ptr<Cluster> cluster;
};

// Read as the options "family" and "qualifier" are.
std::string EscapedName(const FunctionCall& call, int index) {
  const std::string text = call.Bytes(index);
  if (std::optional<std::string> bytes = Unescape(ToUtf8(text))) return std::move(*bytes);
  throw Error(sqlstate::kInvalidParameterValue, fmt::format(R"(invalid name "{}")", text), "",
              std::string(kEscapeHint));
}

}  // namespace

HBASE_FDW_FUNCTION(hbase_create_mapped_table) {
  call.RefuseIfReadOnly();
  const TableMapping mapping = OwnedTable(DatumGetObjectId(call.Argument(0)));
  const Server server = UsableServer(mapping.server_id);
  RefuseUnlessUpdatable(server);
  std::vector<std::string> splits = call.BytesArray(1);
  if (splits.empty()) splits = SplitsBetweenBuckets(mapping.row_key);
  CreateTable(*ClusterOfCurrentUser(server),
              {mapping.hbase_name, mapping.families, splits, server.coprocessor_jar});
}

HBASE_FDW_FUNCTION(hbase_create_table) {
  const Target target(call);
  std::vector<std::string> families = call.BytesArray(2);
  std::ranges::transform(families, families.begin(), ToUtf8);
  CreateTable(*target.cluster,
              {target.table, families, call.BytesArray(3), target.server.coprocessor_jar});
}

HBASE_FDW_FUNCTION(hbase_drop_table) {
  const Target target(call);
  const bool if_exists = DatumGetBool(call.Argument(2));
  try {
    DropTable(*target.cluster, target.table);
  } catch (const Error& error) {
    if (!if_exists || error.state() != sqlstate::kUndefinedTable) throw;
    Notify(fmt::format("{}, skipping", error.what()));
  }
}

HBASE_FDW_FUNCTION(hbase_flush) {
  const Target target(call);
  FlushTable(*target.cluster, target.table);
}

HBASE_FDW_FUNCTION(hbase_compact) {
  const Target target(call);
  Cluster& cluster = *target.cluster;
  CompactTable(cluster, target.table);
  // That may have left entries spare, and a compaction of their table starts a sweep.
  const TableDescription table = cluster.transport().master().DescribeTable(target.table);
  for (const TableDescription& entries : EntryTablesOf(cluster, table)) {
    FlushTable(cluster, entries.name);
    CompactTable(cluster, entries.name);
  }
}

HBASE_FDW_FUNCTION(hbase_split) {
  const Target target(call);
  if (SplitTable(*target.cluster, target.table, call.Bytes(2))) return;
  Notify(fmt::format("HBase table \"{}\" is already split there, skipping", target.table));
}

HBASE_FDW_FUNCTION(hbase_enable_table) { Target(call).Switch(true); }

HBASE_FDW_FUNCTION(hbase_disable_table) { Target(call).Switch(false); }

HBASE_FDW_FUNCTION(hbase_alter_family) {
  const Target target(call);
  const std::optional<FunctionCall::Scalars> settings = call.JsonScalars(3);
  if (!settings) {
    throw Error(sqlstate::kInvalidParameterValue,
                "the settings must be a JSON object of strings and numbers", "",
                R"(For example: '{"VERSIONS": 3, "COMPRESSION": "GZ"}'.)");
  }
  AlterFamily(*target.cluster, target.table, ToUtf8(call.Bytes(2)), *settings);
}

HBASE_FDW_FUNCTION(hbase_create_namespace) {
  CreateNamespace(*ClusterToChange(call, call.server()), ToUtf8(call.Bytes(1)));
}

HBASE_FDW_FUNCTION(hbase_drop_namespace) {
  DropNamespace(*ClusterToChange(call, call.server()), ToUtf8(call.Bytes(1)));
}

HBASE_FDW_FUNCTION(hbase_increment) {
  const Target target(call);
  RefuseSystemTable(target.table);
  const int64_t value = AddToCounter(
      *target.cluster, target.table,
      {call.Bytes(2), EscapedName(call, 3), EscapedName(call, 4), DatumGetInt64(call.Argument(5))});
  WarnOnRollback(target.table);
  call.Return(Int64GetDatum(value));
}

HBASE_FDW_FUNCTION(hbase_attach_coprocessor) {
  const Target target(call);
  if (!target.server.coprocessor_jar) {
    throw Error(sqlstate::kFdwOptionNameNotFound,
                fmt::format(R"(server "{}" has no option "coprocessor_jar")", target.server.name),
                "It says where the region servers find the jar.",
                "A superuser can add it with ALTER SERVER. hbase_check() shows where the jar is "
                "installed.");
  }
  if (!AttachCoprocessor(*target.cluster, target.table, *target.server.coprocessor_jar,
                         [&] { target.NotifyOfReopening(); })) {
    Notify(fmt::format("HBase table \"{}\" already has this jar, skipping", target.table));
  }
}

HBASE_FDW_FUNCTION(hbase_detach_coprocessor) {
  const Target target(call);
  ForgetIndexes();
  if (!DetachCoprocessor(*target.cluster, target.table, [&] { target.NotifyOfReopening(); })) {
    Notify(fmt::format("HBase table \"{}\" does not have the coprocessor, skipping", target.table));
  }
}

}  // namespace hbase_fdw
