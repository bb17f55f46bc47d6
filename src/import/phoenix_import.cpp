#include "import/phoenix_import.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <string_view>

#include "client/bytes.h"
#include "core/family_settings.h"
#include "import/local_names.h"
#include "import/phoenix_defaults.h"
#include "pg/messages.h"

extern "C" {
#include <access/htup_details.h>
}

namespace hbase_fdw {
namespace {

using TableKind = PhoenixTable::Kind;

constexpr int kArrayTypeBase = 3000;
constexpr int kCellPerColumn = 1;
constexpr int kCellPerFamily = 2;
constexpr int kLastReservedNumber = 10;
constexpr int kMaxPhoenixBuckets = 256;
constexpr int kMaxViewDepth = 100;

struct PhoenixType {
  int code;
  std::string_view name;
  std::string_view local;
};

// DATE and TIME are both instants, to the millisecond.
constexpr auto kPhoenixTypes = std::to_array<PhoenixType>({
    {-6, "TINYINT", "smallint"},
    {5, "SMALLINT", "smallint"},
    {4, "INTEGER", "integer"},
    {-5, "BIGINT", "bigint"},
    {6, "FLOAT", "real"},
    {8, "DOUBLE", "double precision"},
    {3, "DECIMAL", "numeric"},
    {91, "DATE", "timestamp(3)"},
    {92, "TIME", "timestamp(3)"},
    {93, "TIMESTAMP", "timestamp"},
    {11, "UNSIGNED_TINYINT", "smallint"},
    {13, "UNSIGNED_SMALLINT", "smallint"},
    {9, "UNSIGNED_INT", "integer"},
    {10, "UNSIGNED_LONG", "bigint"},
    {14, "UNSIGNED_FLOAT", "real"},
    {15, "UNSIGNED_DOUBLE", "double precision"},
    {19, "UNSIGNED_DATE", "timestamp(3)"},
    {18, "UNSIGNED_TIME", "timestamp(3)"},
    {20, "UNSIGNED_TIMESTAMP", "timestamp"},
    {16, "BOOLEAN", "boolean"},
    {12, "VARCHAR", "text"},
    {1, "CHAR", "text"},
    {-3, "VARBINARY", "bytea"},
    {-2, "BINARY", "bytea"},
    {9000, "VARBINARY_ENCODED", "bytea"},
});

Error BadPhoenixColumn(const PhoenixColumn& column, const std::string& fault) {
  return Unreadable(fmt::format(R"(Column "{}" {}.)", Legible(column.name), fault),
                    "Create a foreign table without that column.");
}

const PhoenixType& ElementType(const PhoenixColumn& column) {
  if (!column.type) throw BadPhoenixColumn(column, "has no type in the catalog");
  for (const PhoenixType& type : kPhoenixTypes) {
    if (column.type == type.code || column.type == kArrayTypeBase + type.code) return type;
  }
  static const std::map<int, std::string> kNames = {{5000, "JSON"}, {7000, "BSON"}};
  const auto name = kNames.find(*column.type);
  throw BadPhoenixColumn(
      column, fmt::format("has type {}, which hbase_fdw cannot decode",
                          name != kNames.end() ? name->second : std::to_string(*column.type)));
}

bool IsPadded(const PhoenixType& type) { return type.name == "CHAR" || type.name == "BINARY"; }

// Phoenix keeps values to their declared size only where it writes them, and not in arrays.
std::string LocalType(const PhoenixColumn& column, const PhoenixType& type, bool is_mapped) {
  if (column.type != type.code) return fmt::format("{}[]", type.local);
  if (!is_mapped && column.size > 0 && column.size <= MaxAttrSize) {
    if (type.local == "text") return fmt::format("character varying({})", *column.size);
    if (type.local == "numeric" && column.scale) {
      return fmt::format("numeric({},{})", *column.size, *column.scale);
    }
  }
  return std::string(type.local);
}

int ElementOf(const PhoenixColumn& column) {
  const size_t width = column.qualifier.size();
  int64_t number = 0;
  if (width <= sizeof(int32_t)) {
    for (const unsigned char byte : column.qualifier) number = number * 256 + byte;
    if (width <= sizeof(int16_t)) number ^= 1 << (8 * width - 1);
  }
  if (number <= kLastReservedNumber || number > PG_INT32_MAX) {
    throw BadPhoenixColumn(column, "has no number in the catalog");
  }
  return static_cast<int>(number - kLastReservedNumber);
}

void AddDefault(const PhoenixColumn& column, ColumnDefinition& local) {
  if (column.default_expression.empty()) return;
  local.default_value = TranslateDefault(column.default_expression, local.type);
  if (column.family.empty()) return;  // In the key a default is stored like any value.
  if (!local.default_value) {
    throw Unreadable(
        fmt::format(R"(The default of column "{}" is not a plain constant of its type: {}.)",
                    Legible(column.name), Legible(Trim(column.default_expression))),
        "Create the foreign table yourself, with the value in the column's option \"if_missing\".");
  }
  local.options.emplace_back("if_missing", *local.default_value);
}

ColumnDefinition DefineColumn(const PhoenixColumn& column, const PhoenixTable& table) {
  const PhoenixType& type = ElementType(column);
  const bool is_mapped = table.kind == TableKind::kMappedView;
  const bool in_key = column.family.empty();
  ColumnDefinition local{column.name, LocalType(column, type, is_mapped), column.family};
  local.not_null = !column.nullable && (in_key || !is_mapped);
  local.options.emplace_back("stored_as", type.name);
  if (IsPadded(type)) {
    if (column.size.value_or(0) <= 0) throw BadPhoenixColumn(column, "has no width in the catalog");
    local.options.emplace_back("width", std::to_string(*column.size));
  }
  if (column.descending) local.options.emplace_back("descending", "true");
  if (!in_key && table.storage_scheme == kCellPerFamily) {
    local.qualifier = "1";
    local.options.emplace_back("element", std::to_string(ElementOf(column)));
  } else if (!in_key) {
    local.qualifier = column.qualifier;
  }
  AddDefault(column, local);
  return local;
}

void RefuseHiddenRows(const PhoenixTable& table) {
  if (table.is_transactional) {
    throw Unreadable("It is transactional, so its cells include writes that were not committed.",
                     "Copy it in Phoenix to a table that is not transactional.");
  }
  if (table.has_ttl) {
    throw Unreadable("It has a TTL that Phoenix applies, so its cells include expired rows.",
                     "If those may show, create the foreign table yourself.");
  }
  if (!table.view_statement.empty()) {
    throw Unreadable(
        fmt::format("It is a view with a condition: {}.", Legible(table.view_statement)),
        "Import the table under it, and repeat the condition in CREATE VIEW.");
  }
}

// A view as the table under it, with the columns that it and its ancestors add.
PhoenixTable WithAncestors(const PhoenixCatalog& catalog, const PhoenixTable& view, int depth = 0) {
  RefuseHiddenRows(view);
  if (view.kind != TableKind::kView) return view;
  constexpr const char* kHint = "Import the table under it.";
  if (view.drops_columns) throw Unreadable("It is a view that drops inherited columns.", kHint);
  const std::vector<PhoenixTable> parents = catalog.ReadTables(PhoenixNamesOf(view.parent));
  if (parents.empty() || depth > kMaxViewDepth) {
    throw Unreadable("It is a view, and the catalog lacks the table under it.");
  }
  PhoenixTable table = WithAncestors(catalog, parents.front(), depth + 1);
  for (const PhoenixColumn& column : view.columns) {
    const auto inherited = std::ranges::find_if(table.columns, [&](const PhoenixColumn& other) {
      return other.name == column.name && other.family == column.family;
    });
    if (inherited == table.columns.end()) table.columns.push_back(column);
  }
  return table;
}

void DefineKey(const PhoenixTable& table, TableDefinition& local) {
  for (size_t i = 0; i < table.columns.size(); ++i) {
    if (table.columns[i].family.empty()) local.key_columns.push_back(i);
  }
  if (local.key_columns.empty()) throw Unreadable("The catalog gives it no primary key.");
  std::ranges::stable_sort(local.key_columns, {},
                           [&](size_t index) { return table.columns[index].key_position; });
  if (table.salt_buckets < 0 || table.salt_buckets > kMaxPhoenixBuckets) {
    throw Unreadable(fmt::format("The catalog gives it {} salt buckets.", table.salt_buckets));
  }
  if (table.salt_buckets > 0) {
    local.key_salt = fmt::format("{{phoenix_salt({})}}", table.salt_buckets);
  }
  if (table.is_order_optimizable) return;
  if (std::ranges::any_of(table.columns, &PhoenixColumn::descending)) {
    local.options.emplace_back("row_key_order_optimizable", "false");
  }
  for (const size_t index : local.key_columns) {
    const PhoenixColumn& column = table.columns[index];
    const PhoenixType& type = ElementType(column);
    if (table.kind == TableKind::kTable && IsPadded(type) &&
        (column.descending || (type.name == "BINARY" && column.size > 1))) {
      throw Unreadable(fmt::format(R"(Key column "{}" has the faulty padding of old versions of )"
                                   R"(Phoenix.)",
                                   Legible(column.name)),
                       "Upgrade the table with Phoenix's psql.py -u.");
    }
  }
}

TableDefinition Define(const PhoenixCatalog& catalog, const PhoenixTable& entry) {
  const PhoenixTable table = WithAncestors(catalog, entry);
  if (table.storage_scheme != kCellPerColumn && table.storage_scheme != kCellPerFamily) {
    throw Unreadable(fmt::format("Its storage scheme, {}, is unknown.", table.storage_scheme));
  }
  TableDefinition local;
  local.hbase_name = NormalizeTableName(table.hbase_name);
  local.options.emplace_back("encoding", "phoenix");
  for (const PhoenixColumn& column : table.columns) {
    local.columns.push_back(DefineColumn(column, table));
    if (local.family.empty()) local.family = column.family;
  }
  DefineKey(table, local);
  if (table.kind == TableKind::kTable) {
    // A family must be named, or the rows of local indexes would show.
    if (local.family.empty()) local.family = table.default_family;
    local.options.emplace_back("marker_qualifier",
                               table.encodes_qualifiers ? R"(\x00\x00\x00\x00)" : "_0");
  }
  // A view may have indexes of its own. A ROW_TIMESTAMP is also the timestamp of the row's cells.
  if (entry.kind != TableKind::kTable ||
      std::ranges::any_of(table.columns, &PhoenixColumn::is_row_timestamp)) {
    local.options.emplace_back("updatable", "false");
  }
  return local;
}

// Since 5.2 Phoenix's observer lifts a family's TTL for every scan, and applies it only to its own.
void WarnOfFamilyTtl(Cluster& cluster, const TableDefinition& table,
                     const std::string& local_name) {
  const std::optional<TableDescription> description = DescribeIfAllowed(cluster, table.hbase_name);
  if (!description) return;
  for (const auto& [family, settings] : description->family_settings) {
    if (!TimeToLive(settings)) continue;
    Warn(fmt::format("{} may show rows that have expired", local_name),
         fmt::format(R"(Family "{}" has a TTL. Phoenix 5.2 and later hide expired rows only from )"
                     R"(their own queries, until a major compaction removes them.)",
                     Legible(family)),
         "If that matters, add a column with source 'timestamp', and filter on it.");
    return;
  }
}

[[noreturn]] void RefuseSchema(const PhoenixCatalog& catalog, const std::string& schema) {
  const std::string upper = AsciiUpper(schema);
  throw Error(sqlstate::kUndefinedObject,
              fmt::format(R"(Phoenix's catalog has no schema "{}")", Legible(schema)), "",
              catalog.ReadSchema(upper).empty()
                  ? R"(Tables that have no schema are in "default".)"
                  : fmt::format(R"(Phoenix's names keep their capitals: write {}, in the quotes.)",
                                QuotedName(Legible(upper))));
}

}  // namespace

std::vector<RemoteTable> PhoenixTablesIn(const PhoenixCatalog& catalog, const std::string& schema) {
  const bool is_default = schema == "default";
  std::vector<PhoenixTable> entries = catalog.ReadSchema(is_default ? "" : schema);
  if (entries.empty() && !is_default) RefuseSchema(catalog, schema);
  std::vector<RemoteTable> tables;
  for (PhoenixTable& entry : entries) {
    if (entry.kind == TableKind::kOther || entry.kind == TableKind::kIndex) continue;
    std::string name = entry.name.table;
    tables.push_back({std::move(name), [catalog, table = std::move(entry)](const auto& local_name) {
                        TableDefinition local = Define(catalog, table);
                        NameColumns(local, local_name);
                        WarnOfFamilyTtl(catalog.cluster(), local, local_name);
                        return local;
                      }});
  }
  return tables;
}

}  // namespace hbase_fdw
