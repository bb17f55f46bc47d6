#include "import/phoenix_catalog.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>
#include <string_view>
#include <utility>

#include "core/page_rows.h"
#include "core/page_scheduler.h"
#include "core/range_set.h"
#include "pg/guard.h"
#include "pg/server.h"

namespace hbase_fdw {
namespace {

constexpr std::string_view kFamily = "0";
constexpr auto kQualifiers = std::to_array<std::string_view>({
    "COLUMN_DEF",
    "COLUMN_QUALIFIER",
    "COLUMN_SIZE",
    "DATA_TYPE",
    "DECIMAL_DIGITS",
    "DEFAULT_COLUMN_FAMILY",
    "ENCODING_SCHEME",
    "IMMUTABLE_STORAGE_SCHEME",
    "IS_NAMESPACE_MAPPED",
    "IS_ROW_TIMESTAMP",
    "KEY_SEQ",
    "LINK_TYPE",
    "NULLABLE",
    "ORDINAL_POSITION",
    "PHOENIX_TTL",
    "PHYSICAL_TABLE_NAME",
    "ROW_KEY_ORDER_OPTIMIZABLE",
    "SALT_BUCKETS",
    "SORT_ORDER",
    "TABLE_TYPE",
    "TRANSACTIONAL",
    "TRANSACTION_PROVIDER",
    "TTL",
    "VIEW_STATEMENT",
    "VIEW_TYPE",
});

// These are plain bytes, unlike the catalog's other numbers.
constexpr std::string_view kIndexLink = "\1";
constexpr std::string_view kPhysicalTableLink = "\2";
constexpr std::string_view kParentLink = "\3";
constexpr std::string_view kChildLink = "\4";
constexpr std::string_view kDroppedColumnLink = "\5";
constexpr std::string_view kMappedViewType = "\1";
constexpr int kDescendingOrder = 1;

class CatalogRow {
 public:
  CatalogRow(const PageRows& rows, size_t row) : rows_(rows), row_(row) {}

  // Phoenix stores NULL as no cell or as an empty one.
  [[nodiscard]] std::string Text(std::string_view qualifier) const {
    const size_t cell = std::ranges::find(kQualifiers, qualifier) - kQualifiers.begin();
    return std::string(rows_.Cell(row_, cell).value_or(""));
  }

  [[nodiscard]] bool Flag(std::string_view qualifier) const {
    return Text(qualifier).find_first_not_of('\0') != std::string::npos;
  }

  // Of any width. One beyond an int's range comes out at the end of that.
  [[nodiscard]] std::optional<int> Number(std::string_view qualifier) const {
    const std::string bytes = Text(qualifier);
    if (bytes.empty()) return std::nullopt;
    int64_t number = static_cast<unsigned char>(bytes.front()) - 0x80;
    for (const unsigned char byte : bytes.substr(1)) {
      number = std::clamp<int64_t>(number * 256 + byte, PG_INT32_MIN, PG_INT32_MAX);
    }
    return static_cast<int>(number);
  }

 private:
  const PageRows& rows_;
  size_t row_;
};

PhoenixTable::Kind TableKindOf(const CatalogRow& header) {
  using enum PhoenixTable::Kind;
  const std::string type = header.Text("TABLE_TYPE");
  if (type == "v") return header.Text("VIEW_TYPE") == kMappedViewType ? kMappedView : kView;
  if (type == "u") return kTable;
  return type == "i" ? kIndex : kOther;
}

bool HasTtl(const CatalogRow& header) {
  static const std::set<std::string> kNone = {"", "0", "NONE", "FOREVER", "2147483647"};
  return !kNone.contains(header.Text("TTL")) || header.Number("PHOENIX_TTL").value_or(0) > 0;
}

PhoenixTable ReadHeader(const PhoenixName& name, const CatalogRow& header) {
  PhoenixTable table;
  table.name = name;
  table.kind = TableKindOf(header);
  if (!name.schema.empty()) {
    table.hbase_name = name.schema + (header.Flag("IS_NAMESPACE_MAPPED") ? ':' : '.');
  }
  const std::string physical_name = header.Text("PHYSICAL_TABLE_NAME");
  table.hbase_name += physical_name.empty() ? name.table : physical_name;
  table.salt_buckets = header.Number("SALT_BUCKETS").value_or(0);
  table.encodes_qualifiers = header.Number("ENCODING_SCHEME").value_or(0) != 0;
  table.storage_scheme = header.Number("IMMUTABLE_STORAGE_SCHEME").value_or(1);
  table.default_family = header.Text("DEFAULT_COLUMN_FAMILY");
  if (table.default_family.empty()) table.default_family = kFamily;
  table.is_order_optimizable = header.Flag("ROW_KEY_ORDER_OPTIMIZABLE");
  table.is_transactional = header.Flag("TRANSACTIONAL") || header.Number("TRANSACTION_PROVIDER");
  table.has_ttl = HasTtl(header);
  table.view_statement = header.Text("VIEW_STATEMENT");
  return table;
}

PhoenixColumn ReadColumn(const std::string& name, const std::string& family,
                         const CatalogRow& row) {
  const std::string qualifier = row.Text("COLUMN_QUALIFIER");
  return {.name = name,
          .family = family,
          .qualifier = qualifier.empty() ? name : qualifier,
          .type = row.Number("DATA_TYPE"),
          .size = row.Number("COLUMN_SIZE"),
          .scale = row.Number("DECIMAL_DIGITS"),
          .position = row.Number("ORDINAL_POSITION").value_or(0),
          .key_position = row.Number("KEY_SEQ").value_or(0),
          .nullable = row.Number("NULLABLE") != 0,
          .descending = row.Number("SORT_ORDER") == kDescendingOrder,
          .is_row_timestamp = row.Flag("IS_ROW_TIMESTAMP"),
          .default_expression = row.Text("COLUMN_DEF")};
}

using CatalogKey = std::array<std::string, 5>;

CatalogKey SplitKey(std::string_view key) {
  CatalogKey parts;
  for (std::string& part : parts) {
    part = key.substr(0, key.find('\0'));
    key.remove_prefix(std::min(part.size() + 1, key.size()));
  }
  return parts;
}

// A link to a view has its tenant in place of a column, and its full name in place of a family.
void AddIfView(const CatalogKey& key, const CatalogRow& row, std::vector<PhoenixName>& views) {
  if (row.Text("LINK_TYPE") != kChildLink) return;
  const auto& [tenant, schema, table_name, view_tenant, view_name] = key;
  for (const PhoenixName& name : PhoenixNamesOf(view_name)) {
    views.push_back({name.schema, name.table, view_tenant});
  }
}

// A table's header comes first, and its other rows straight after.
void AddRow(const CatalogKey& key, const CatalogRow& row, std::vector<PhoenixTable>& tables) {
  const auto& [tenant, schema, table_name, column, family] = key;
  const PhoenixName name{schema, table_name, tenant};
  if (column.empty() && family.empty()) tables.push_back(ReadHeader(name, row));
  if (tables.empty() || tables.back().name != name) return;

  PhoenixTable& table = tables.back();
  const std::string link = row.Text("LINK_TYPE");
  if (link == kIndexLink) table.indexes.push_back(family);
  AddIfView(key, row, table.views);
  if (link == kParentLink) table.parent = family;
  // A view that is directly on a table has only this link.
  if (link == kPhysicalTableLink && table.parent.empty()) table.parent = family;
  if (link == kDroppedColumnLink) table.drops_columns = true;
  if (link == kPhysicalTableLink && table.kind == PhoenixTable::Kind::kMappedView) {
    table.hbase_name = family;
  }
  if (link.empty() && !column.empty()) table.columns.push_back(ReadColumn(column, family, row));
}

// Calls `take` with each row of the first of the HBase tables that exists. False if none does.
template <class F>
bool ReadRows(const std::shared_ptr<Cluster>& cluster, const std::vector<std::string>& hbase_names,
              const std::vector<KeyRange>& ranges, F take) {
  ReadRequest request;
  request.ranges = ranges;
  request.method = ReadMethod::kPlainScan;
  request.in_order = true;
  plan::Mapping& mapping = *request.plan.mutable_mapping();
  mapping.add_families(std::string(kFamily));
  for (const std::string_view qualifier : kQualifiers) {
    plan::CellAddress& cell = *mapping.add_cells();
    cell.set_family(std::string(kFamily));
    cell.set_qualifier(std::string(qualifier));
  }
  for (const std::string& hbase_name : hbase_names) {
    request.table = hbase_name;
    try {
      ReadStatistics statistics;
      PageScheduler pages(cluster, request, statistics);
      while (const std::optional<plan::Page> page = pages.Next()) {
        const PageRows rows(page->rows(), kQualifiers.size());
        for (size_t row = 0; row < rows.size(); ++row) {
          take(SplitKey(rows.Key(row)), CatalogRow(rows, row));
        }
      }
      return true;
    } catch (const Error& error) {
      if (error.state() != sqlstate::kUndefinedTable) throw;
    }
  }
  return false;
}

// The keys that start with these whole parts.
KeyRange KeysUnder(const std::string& parts) { return {parts, parts + '\1'}; }

RangeSet KeysOf(std::span<const PhoenixName> names) {
  std::vector<KeyRange> ranges;
  for (const PhoenixName& name : names) {
    ranges.push_back(KeysUnder(name.tenant + '\0' + name.schema + '\0' + name.table));
  }
  return Union(std::move(ranges));
}

// Since Phoenix 4.15, the links to views are in a table beside the catalog.
std::vector<std::string> ChildLinkTables(const std::vector<std::string>& catalogs) {
  constexpr std::string_view kCatalog = "CATALOG";
  std::vector<std::string> names;
  for (const std::string& catalog : catalogs) {
    if (!catalog.ends_with(kCatalog)) continue;
    names.push_back(catalog.substr(0, catalog.size() - kCatalog.size()) + "CHILD_LINK");
  }
  return names;
}

}  // namespace

std::string PhoenixName::ToString() const { return schema.empty() ? table : schema + '.' + table; }

std::vector<PhoenixName> PhoenixNamesOf(const std::string& full_name) {
  std::vector<PhoenixName> names = {{"", full_name}};
  for (size_t at = 0; (at = full_name.find_first_of(".:", at + 1)) != std::string::npos;) {
    names.push_back({full_name.substr(0, at), full_name.substr(at + 1)});
  }
  return names;
}

PhoenixCatalog::PhoenixCatalog(Oid server_id, std::shared_ptr<Cluster> cluster)
    : cluster_(std::move(cluster)), hbase_names_{"SYSTEM.CATALOG", "SYSTEM:CATALOG"} {
  if (const auto name = ServerOptions(server_id).Bytes("phoenix_catalog"))
    hbase_names_ = {NormalizeTableName(*name)};
}

std::vector<PhoenixTable> PhoenixCatalog::ReadSchema(const std::string& schema) const {
  return Read({KeysUnder('\0' + schema)});
}

std::vector<PhoenixTable> PhoenixCatalog::ReadTables(std::span<const PhoenixName> names) const {
  return Read(KeysOf(names));
}

std::vector<PhoenixTable> PhoenixCatalog::ReadViewsOn(std::span<const PhoenixTable> parents) const {
  std::vector<PhoenixName> names;
  std::vector<PhoenixName> views;
  for (const PhoenixTable& parent : parents) {
    names.push_back(parent.name);
    views.insert(views.end(), parent.views.begin(), parent.views.end());
  }
  ReadRows(cluster_, ChildLinkTables(hbase_names_), KeysOf(names),
           [&](const CatalogKey& key, const CatalogRow& row) { AddIfView(key, row, views); });
  return ReadTables(views);
}

std::vector<PhoenixTable> PhoenixCatalog::Read(const std::vector<KeyRange>& ranges) const {
  std::vector<PhoenixTable> tables;
  const auto add = [&](const CatalogKey& key, const CatalogRow& row) { AddRow(key, row, tables); };
  if (ReadRows(cluster_, hbase_names_, ranges, add)) {
    for (PhoenixTable& table : tables) {
      std::ranges::stable_sort(table.columns, {}, &PhoenixColumn::position);
    }
    return tables;
  }
  throw Error(sqlstate::kUndefinedTable, "could not find Phoenix's catalog",
              fmt::format(R"(HBase has no table "{}".)", fmt::join(hbase_names_, R"(" or ")")),
              "If Phoenix did not write the tables, import them without the option \"method\". If "
              "its catalog has another name, set the server's option \"phoenix_catalog\".");
}

}  // namespace hbase_fdw
