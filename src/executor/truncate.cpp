#include "executor/truncate.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <memory>
#include <string>

#include "client/admin.h"
#include "client/bytes.h"
#include "client/endpoint.h"
#include "client/entry_tables.h"
#include "core/remote_index.h"
#include "import/phoenix_indexes.h"
#include "pg/guard.h"
#include "pg/session_clusters.h"
#include "pg/table_mapping.h"
#include "pg/write_notices.h"

namespace hbase_fdw {
namespace {

bool SharesKeys(const TableMapping& table) {
  const auto first =
      std::ranges::find_if(table.row_key, [](const KeyPiece& piece) { return !piece.salt; });
  return first != table.row_key.end() && first->IsLiteral();
}

void CheckTruncatable(const TableMapping& table, const std::shared_ptr<Cluster>& cluster) {
  const auto refuse = [&](const std::string& detail, const char* hint) {
    return Error(sqlstate::kObjectNotInPrerequisiteState,
                 fmt::format(R"(foreign table "{}" does not allow truncates)", table.relation_name),
                 detail, hint);
  };
  constexpr const char* kUseDelete = "Use DELETE, which leaves the rest.";
  if (table.is_read_only) {
    throw refuse("A table with layout 'opentsdb' is read-only.", "Delete data through OpenTSDB.");
  }
  if (!table.is_truncatable) {
    throw refuse(R"(Its option "truncatable", or else "updatable", is false.)",
                 "Its owner can change the option, on the table or on its server.");
  }
  if (SharesKeys(table)) {
    throw refuse("Its row keys start with literal text, so the HBase table may have other rows.",
                 kUseDelete);
  }
  if (table.on_error == plan::ON_ERROR_IGNORE) {
    throw refuse("With on_error 'ignore', the HBase table may have other rows.", kUseDelete);
  }
  const bool shows_all_families = table.HasCellsLayout() && table.families.empty();
  const TableDescription stored = cluster->transport().master().DescribeTable(table.hbase_name);
  for (const std::string& family : stored.families) {
    if (shows_all_families || std::ranges::count(table.families, family) != 0) continue;
    throw refuse(fmt::format(R"(It does not map family "{}" of HBase table "{}".)",
                             Printable(family), Printable(table.hbase_name)),
                 kUseDelete);
  }
  RefuseIfPhoenixIndexed(table, cluster);
  EntryTablesOf(*cluster, stored);  // It fails, in time, if the user may not administer them.
}

// An index is whole at every step: until its own table is emptied, it only has spare entries.
void EmptyIndexes(const std::shared_ptr<Cluster>& cluster, const std::string& name) {
  const TableDescription table = cluster->transport().master().DescribeTable(name);
  for (const plan::IndexDefinition& index : StoredIndexes(table)) {
    CreateEntryTable(*cluster, table, index);
    TruncateTable(*cluster, name + index.table_suffix());
    if (index.format() == plan::INDEX_FORMAT_CURRENT &&
        ProbeEndpoint(*cluster, name).IsComplete()) {
      RemoteIndex(cluster, name, index.id()).Build([](uint64_t /*rows*/) {});
    }
  }
}

}  // namespace

void TruncateTables(const List* relations) {
  std::map<std::string, std::shared_ptr<Cluster>> tables;
  for (const RelationData* relation : Items<RelationData>(relations)) {
    const TableMapping table = LoadTableMapping(RelationGetRelid(relation));
    std::shared_ptr<Cluster> cluster = ClusterFor(table.server_id, GetUserId());
    CheckTruncatable(table, cluster);
    tables.emplace(table.hbase_name, std::move(cluster));
  }
  for (const auto& [name, cluster] : tables) {
    TruncateTable(*cluster, name);
    WarnOnRollback(name);
    EmptyIndexes(cluster, name);
  }
}

}  // namespace hbase_fdw
