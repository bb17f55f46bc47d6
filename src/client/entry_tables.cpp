#include "client/entry_tables.h"

#include <fmt/format.h>

#include <charconv>
#include <optional>

#include "client/admin.h"
#include "client/attachment.h"
#include "client/bytes.h"

namespace hbase_fdw {
namespace {

constexpr std::string_view kSuffixStart = ".index.";
constexpr std::string_view kAttributeStart = "hbase_fdw";  // and then the suffix

std::string AttributeFor(std::string_view suffix) {
  return fmt::format("{}{}", kAttributeStart, suffix);
}

std::string FromHex(std::string_view text) {
  std::string bytes;
  for (; text.size() >= 2; text.remove_prefix(2)) {
    uint8_t byte = 0;
    std::from_chars(text.begin(), text.begin() + 2, byte, 16);
    bytes += static_cast<char>(byte);
  }
  return bytes;
}

// Throws if the name is taken by somebody's own table.
std::optional<TableDescription> FindEntryTable(Cluster& cluster, const std::string& name) {
  TableDescription table;
  try {
    table = cluster.transport().master().DescribeTable(name);
  } catch (const Error& error) {
    if (error.state() != sqlstate::kUndefinedTable) throw;
    return std::nullopt;
  }
  if (table.attributes.contains(kHoldsEntries)) return table;
  throw Error(sqlstate::kDuplicateTable, fmt::format(R"(HBase table "{}" already exists)", name),
              "An index needs that name, but the table does not hold entries.",
              "Choose another name for the index, or drop that table.");
}

void DropEntryTable(Cluster& cluster, const std::string& name) {
  if (FindEntryTable(cluster, name)) DropTable(cluster, name);
}

}  // namespace

std::string EntryTableSuffix(const std::string& table, std::string_view index_name) {
  std::string suffix(kSuffixStart);
  for (const char byte : index_name) {
    if (IsAsciiLetterOrDigit(byte) || byte == '_') {
      suffix += byte;
    } else {
      suffix += '-' + ToHex({&byte, 1});
    }
  }
  if (index_name.empty() ||
      SplitTableName(table).qualifier.size() + suffix.size() > kMaxDirectoryNameBytes) {
    throw Error(sqlstate::kInvalidParameterValue,
                fmt::format(R"(invalid index name "{}")", Printable(index_name, 60)),
                fmt::format("It must not be empty, and goes into a table's name of up to {} bytes.",
                            kMaxDirectoryNameBytes),
                "Choose a short name of letters, digits and underscores.");
  }
  return suffix;
}

bool IsNamedLikeEntryTable(std::string_view table) {
  const size_t start = table.rfind(kSuffixStart);
  return start != std::string_view::npos &&
         table.find('.', start + kSuffixStart.size()) == std::string_view::npos;
}

std::vector<plan::IndexDefinition> StoredIndexes(const TableDescription& table) {
  std::vector<plan::IndexDefinition> indexes;
  for (const auto& [key, value] : table.attributes) {
    if (!key.starts_with(AttributeFor(kSuffixStart))) continue;
    const std::string suffix = key.substr(kAttributeStart.size());
    plan::IndexDefinition& index = indexes.emplace_back();
    if (!index.ParseFromString(FromHex(value)) || index.table_suffix() != suffix) {
      index.Clear();
      index.set_name(PrintableText(suffix.substr(kSuffixStart.size())));
      index.set_table_suffix(suffix);
    }
  }
  return indexes;
}

std::vector<TableDescription> EntryTablesOf(Cluster& cluster, const TableDescription& table) {
  std::vector<TableDescription> tables;
  for (const plan::IndexDefinition& index : StoredIndexes(table)) {
    if (auto entries = FindEntryTable(cluster, table.name + index.table_suffix())) {
      tables.push_back(std::move(*entries));
    }
  }
  return tables;
}

void CreateEntryTable(Cluster& cluster, const TableDescription& table,
                      const plan::IndexDefinition& index) {
  TableDescription entries{table.name + index.table_suffix(), {"e"}, {}};
  if (FindEntryTable(cluster, entries.name)) return;
  if (const auto jar = AttachedJar(table.attributes))
    entries.attributes = AttributesOfNewTable(*jar);
  // The jar may be removed once the data table is detached, and that must not stop a server.
  entries.attributes[kAbortOnError] = "false";
  entries.attributes[kHoldsEntries] = "true";
  cluster.ForgetRegions(entries.name);
  cluster.transport().master().CreateTable(entries, {});
}

void AddIndex(Cluster& cluster, const TableDescription& table, const plan::IndexDefinition& index) {
  // One that was left behind may have another owner.
  DropEntryTable(cluster, table.name + index.table_suffix());
  CreateEntryTable(cluster, table, index);
  cluster.transport().master().ChangeAttributes(table.name, [&](const TableAttributes&) {
    // The shell and the master's pages print attributes as text.
    return AttributeChanges{{AttributeFor(index.table_suffix()), ToHex(index.SerializeAsString())}};
  });
}

void RemoveIndex(Cluster& cluster, const std::string& table, const plan::IndexDefinition& index) {
  // In the other order, writers would wait for a table that is going away.
  cluster.transport().master().ChangeAttributes(table, [&](const TableAttributes&) {
    return AttributeChanges{{AttributeFor(index.table_suffix()), std::nullopt}};
  });
  DropEntryTable(cluster, table + index.table_suffix());
}

}  // namespace hbase_fdw
