#include "import/phoenix_indexes.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <map>
#include <set>
#include <tuple>

#include "import/phoenix_catalog.h"
#include "pg/legible_text.h"

namespace hbase_fdw {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::minutes kMemory(1);

// The names to look up before each write to an HBase table.
struct Owners {
  std::vector<PhoenixName> names;
  Clock::time_point expiry;
};

bool IsDeclaredPhoenix(const TableMapping& table) {
  return table.marker_qualifier || std::ranges::any_of(table.columns, [](const auto& column) {
           return column.codec.stored.codec.encoding() == plan::ENCODING_PHOENIX;
         });
}

bool IsStoredIn(const PhoenixTable& entry, const std::string& hbase_name) {
  return entry.kind != PhoenixTable::Kind::kView && entry.hbase_name == hbase_name;
}

// Only a search of its schema finds a table that Phoenix has moved to an HBase table of another
// name, which is too much to do for tables that show no sign of Phoenix.
std::vector<PhoenixName> FindOwners(const PhoenixCatalog& catalog, const TableMapping& table) {
  const std::vector<PhoenixName> likely = PhoenixNamesOf(table.hbase_name);
  std::vector<PhoenixName> names;
  const auto add_owners = [&](const std::vector<PhoenixTable>& entries) {
    for (const PhoenixTable& entry : entries) {
      if (IsStoredIn(entry, table.hbase_name)) names.push_back(entry.name);
    }
  };
  if (IsDeclaredPhoenix(table)) {
    names = likely;
    for (const PhoenixName& name : likely) add_owners(catalog.ReadSchema(name.schema));
  } else {
    add_owners(catalog.ReadTables(likely));
  }
  return names;
}

// Phoenix's table "_IDX_..." would not tell: local indexes are not in it, and it outlasts the rest.
std::vector<PhoenixTable> WithViews(const PhoenixCatalog& catalog,
                                    std::vector<PhoenixTable> level) {
  std::vector<PhoenixTable> all;
  std::set<PhoenixName> seen;  // Stale links can form a loop.
  while (!level.empty()) {
    all.insert(all.end(), level.begin(), level.end());
    level = catalog.ReadViewsOn(level);
    std::erase_if(level, [&](const PhoenixTable& view) { return !seen.insert(view.name).second; });
  }
  return all;
}

// The tables and views whose rows are in the HBase table.
std::vector<PhoenixTable> ReadOwners(const TableMapping& table,
                                     const std::shared_ptr<Cluster>& cluster) {
  static std::map<std::tuple<Oid, std::string, std::string, bool>, Owners> known;
  const bool is_declared = IsDeclaredPhoenix(table);
  Owners& owners =
      known[{table.server_id, cluster->options().Identity(), table.hbase_name, is_declared}];
  const PhoenixCatalog catalog(table.server_id, cluster);
  try {
    if (Clock::now() >= owners.expiry) {
      owners = {FindOwners(catalog, table), Clock::now() + kMemory};
    }
    std::vector<PhoenixTable> entries = catalog.ReadTables(owners.names);
    std::erase_if(entries,
                  [&](const PhoenixTable& entry) { return !IsStoredIn(entry, table.hbase_name); });
    return WithViews(catalog, std::move(entries));
  } catch (const Error& error) {
    const bool is_closed = error.state() == sqlstate::kInsufficientPrivilege ||
                           error.state() == sqlstate::kObjectNotInPrerequisiteState;
    if (!is_closed && error.state() != sqlstate::kUndefinedTable) throw;
    if (is_closed && (is_declared || !owners.names.empty())) {
      throw Error(error.state(),
                  fmt::format(R"(could not learn whether foreign table "{}" has Phoenix indexes)",
                              table.relation_name),
                  fmt::format("A write would leave them out of date, and {}.", error.what()),
                  error.hint());
    }
    if (!is_declared) owners = {{}, Clock::now() + kMemory};
  }
  return {};
}

}  // namespace

void RefuseIfPhoenixIndexed(const TableMapping& table, const std::shared_ptr<Cluster>& cluster) {
  for (const PhoenixTable& entry : ReadOwners(table, cluster)) {
    const auto refuse = [&](const std::string& reason) {
      return Error(
          sqlstate::kFeatureNotSupported,
          fmt::format(R"(cannot write to {} "{}", which {})",
                      entry.kind == PhoenixTable::Kind::kView ? "the table under Phoenix view"
                                                              : "Phoenix table",
                      Legible(entry.name.ToString()), reason),
          "Only Phoenix's own writes keep its indexes and transactions in step.",
          "Write to it through Phoenix.");
    };
    if (entry.kind == PhoenixTable::Kind::kIndex) throw refuse("is an index");
    if (entry.is_transactional) throw refuse("is transactional");
    if (entry.indexes.empty()) continue;
    throw refuse(Legible(fmt::format(R"(has the Phoenix {} "{}")",
                                     entry.indexes.size() == 1 ? "index" : "indexes",
                                     fmt::join(entry.indexes, R"(", ")"))));
  }
}

}  // namespace hbase_fdw
