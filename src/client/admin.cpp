#include "client/admin.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "client/attachment.h"
#include "client/bytes.h"
#include "client/endpoint.h"
#include "client/entry_tables.h"
#include "client/jar_proof.h"

namespace hbase_fdw {
namespace {

// A region's name is a row key in hbase:meta. With a longer one, a procedure could not finish.
constexpr size_t kRegionNameOverheadBytes = 64;

void SortAndDeduplicate(std::vector<std::string>& values) {
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

void CheckNewTable(const NewTable& table) {
  const auto refuse = [&](const std::string& detail, const char* hint) {
    return Error(sqlstate::kInvalidParameterValue,
                 fmt::format("cannot create HBase table \"{}\"", Printable(table.name)), detail,
                 hint);
  };
  RefuseSystemTable(table.name);
  if (SplitTableName(table.name).qualifier.size() > kMaxDirectoryNameBytes) {
    throw refuse(fmt::format("Its name has more than {} bytes.", kMaxDirectoryNameBytes),
                 "Choose a shorter name.");
  }
  if (table.families.empty()) {
    throw refuse("An HBase table needs at least one family.",
                 "Name one in \"families\", or in the foreign table's option \"family\".");
  }
  for (const std::string& family : table.families) CheckFamilyName(family);
  for (const std::string& key : table.split_keys) CheckSplitKey(table.name, key);
}

}  // namespace

void RefuseSystemTable(const std::string& table) {
  if (SplitTableName(table).name_space != "hbase") return;
  throw Error(sqlstate::kInsufficientPrivilege,
              fmt::format("cannot change HBase system table \"{}\"", table),
              "The namespace \"hbase\" is HBase's own.", "Name a table in another namespace.");
}

void CheckSplitKey(const std::string& table, const std::string& key) {
  const auto refuse = [&](const std::string& detail, const char* hint) {
    return Error(sqlstate::kInvalidParameterValue,
                 fmt::format("cannot split HBase table \"{}\" there", Printable(table)), detail,
                 hint);
  };
  if (key.empty()) {
    throw refuse("A split key is empty.", "Leave it out: the first region starts there anyway.");
  }
  if (table.size() + key.size() + kRegionNameOverheadBytes > kMaxRowKeyBytes) {
    throw refuse(
        fmt::format("A split key of {} bytes is too long for a region's name.", key.size()),
        "Split at a prefix of that key.");
  }
}

std::vector<TableSummary> SummarizeTables(Cluster& cluster) {
  Master& master = cluster.transport().master();
  std::map<std::string, TableSummary> summaries;
  for (const std::string& name : master.ListTables()) summaries[name].name = name;
  for (TableDescription& table : master.DescribeTables()) {
    std::optional<std::string> jar = AttachedJar(table.attributes);
    if (jar) jar = WithoutDigest(*jar);
    summaries[table.name] = {table.name, false, std::move(table.families), std::move(jar)};
  }
  std::vector<TableSummary> tables;
  for (auto& [name, summary] : summaries) {
    try {
      summary.enabled = master.IsEnabled(name);
      tables.push_back(std::move(summary));
    } catch (const Error& error) {
      // It may have been dropped since it was listed.
      if (error.state() != sqlstate::kUndefinedTable) throw;
    }
  }
  return tables;
}

void CreateTable(Cluster& cluster, NewTable table) {
  CheckNewTable(table);
  SortAndDeduplicate(table.families);
  SortAndDeduplicate(table.split_keys);
  cluster.ForgetRegions(table.name);
  const auto create = [&] {
    cluster.transport().master().CreateTable(
        {table.name, table.families,
         table.jar ? AttributesOfNewTable(*table.jar) : TableAttributes()},
        table.split_keys);
  };
  if (table.jar) {
    WithProvenJar(cluster, *table.jar, table.name, create);
  } else {
    create();
  }
}

void DropTable(Cluster& cluster, const std::string& table) {
  Master& master = cluster.transport().master();
  RefuseSystemTable(table);
  const std::vector<TableDescription> indexes = EntryTablesOf(cluster, master.DescribeTable(table));
  SetEnabled(cluster, table, false);
  for (const TableDescription& entries : indexes) {
    SetEnabled(cluster, entries.name, false);
    master.DeleteTable(entries.name);
  }
  master.DeleteTable(table);
}

void TruncateTable(Cluster& cluster, const std::string& table) {
  SetEnabled(cluster, table, false);
  cluster.transport().master().TruncateTable(table);
}

bool SetEnabled(Cluster& cluster, const std::string& table, bool enabled) {
  RefuseSystemTable(table);
  Master& master = cluster.transport().master();
  cluster.ForgetRegions(table);
  if (master.IsEnabled(table) == enabled) return false;
  enabled ? master.EnableTable(table) : master.DisableTable(table);
  return true;
}

void CreateNamespace(Cluster& cluster, const std::string& name) {
  CheckNamespaceName(name);
  if (name.size() > kMaxDirectoryNameBytes) {
    throw Error(sqlstate::kInvalidParameterValue,
                fmt::format("cannot create HBase namespace \"{}\"", Printable(name, 60)),
                fmt::format("Its name has more than {} bytes.", kMaxDirectoryNameBytes),
                "Choose a shorter name.");
  }
  cluster.transport().master().CreateNamespace(name);
}

void DropNamespace(Cluster& cluster, const std::string& name) {
  CheckNamespaceName(name);
  Master& master = cluster.transport().master();
  if (const std::vector<std::string> tables = master.ListTablesIn(name); !tables.empty()) {
    throw Error(sqlstate::kDependentObjectsStillExist,
                fmt::format("cannot drop HBase namespace \"{}\"", Printable(name)),
                fmt::format("It has tables, such as \"{}\".", Printable(tables.front())),
                "Drop them first, with hbase_drop_table().");
  }
  master.DeleteNamespace(name);
}

void FlushTable(Cluster& cluster, const std::string& table) {
  // The master would report success for a missing or disabled table.
  cluster.CurrentRegions(table);
  cluster.transport().master().Flush(table);
}

bool AttachCoprocessor(Cluster& cluster, const std::string& table, const std::string& jar,
                       const std::function<void()>& before_reopening) {
  RefuseSystemTable(table);
  Master& master = cluster.transport().master();
  bool has_changed = false;
  const auto attach = [&](const std::string& name, const std::string& path) {
    if (ChangesToAttach(master.DescribeTable(name).attributes, path).empty()) return;
    WithProvenJar(cluster, path, name, [&] {
      if (!std::exchange(has_changed, true)) before_reopening();
      master.ChangeAttributes(name, [&](const TableAttributes& attributes) {
        return ChangesToAttach(attributes, path);
      });
    });
  };
  const TableDescription before = master.DescribeTable(table);
  std::string path = AttachedJar(before.attributes).value_or(jar);
  if (WithoutDigest(path) != jar) path = jar;
  attach(table, path);
  if (master.IsEnabled(table)) {
    const std::string digest = ProbeEndpoint(cluster, table, JarCheck::kCompareWithFile).newer_jar;
    if (!digest.empty()) path = WithDigest(jar, digest);
    attach(table, path);
  }
  for (const TableDescription& entries : EntryTablesOf(cluster, before)) attach(entries.name, path);
  return has_changed;
}

bool DetachCoprocessor(Cluster& cluster, const std::string& table,
                       const std::function<void()>& before_reopening) {
  Master& master = cluster.transport().master();
  const TableAttributes attributes = master.DescribeTable(table).attributes;
  if (!AttachedJar(attributes)) return false;
  if (attributes.contains(kHoldsEntries)) {
    throw Error(sqlstate::kWrongObjectType,
                fmt::format(R"(HBase table "{}" holds the entries of an index)", table),
                "The coprocessor keeps users from reading them.",
                "Drop the index with hbase_drop_index().");
  }
  before_reopening();
  master.ChangeAttributes(table, ChangesToDetach);
  return true;
}

}  // namespace hbase_fdw
