#include "pg/table_mapping.h"

#include <fmt/format.h>

#include <algorithm>

#include "client/names.h"
#include "pg/column_mapping.h"
#include "pg/guard.h"
#include "pg/options.h"
#include "pg/row_key_mapping.h"
#include "pg/series_mapping.h"
#include "pg/server.h"
#include "pg/server_encoding.h"
#include "pg/versions.h"

extern "C" {
#include <access/relation.h>
#include <foreign/foreign.h>
}

namespace hbase_fdw {
namespace {

constexpr int kDefaultBatchSize = 2000;
constexpr int kDefaultFetchSize = 10000;

struct CatalogTable {
  const char* name;
  Oid server_id;
  const List* options;
  const List* server_options;
  List* columns;  // of CatalogColumn
};

CatalogTable ReadCatalog(Oid relation_id) noexcept {
  Relation relation = relation_open(relation_id, AccessShareLock);
  const char* name = pstrdup(RelationGetRelationName(relation));
  const ForeignTable* foreign =
      relation->rd_rel->relkind == RELKIND_FOREIGN_TABLE ? GetForeignTable(relation_id) : nullptr;
  if (foreign == nullptr || !IsHBaseServer(foreign->serverid)) {
    ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
            errmsg("\"%s\" is not a foreign table of hbase_fdw", name));
  }
  CatalogTable table{name, foreign->serverid, foreign->options,
                     GetForeignServer(foreign->serverid)->options, NIL};
  for (int i = 0; i < relation->rd_att->natts; ++i) {
    const FormData_pg_attribute* attribute = TupleDescAttr(relation->rd_att, i);
    if (attribute->attisdropped || IsVirtual(attribute)) continue;
    CatalogColumn column{attribute->attnum, pstrdup(NameStr(attribute->attname)), InvalidOid,
                         attribute->atttypmod,
                         GetForeignColumnOptions(relation_id, attribute->attnum)};
    column.type_id = getBaseTypeAndTypmod(attribute->atttypid, &column.type_modifier);
    table.columns = lappend(table.columns, Allocate(column));
  }
  relation_close(relation, NoLock);
  return table;
}

std::vector<TemplatePiece> KeyTemplate(const TableMapping& table, const CatalogTable& catalog) {
  if (const auto text = Options(catalog.options).Text("row_key"))
    return ParseRowKeyTemplate(ToUtf8(*text));
  const auto whole = std::ranges::find(table.columns, Source::kWholeKey, &ColumnMapping::source);
  if (whole != table.columns.end()) return TemplateOfColumn(ToUtf8(whole->name));
  if (table.columns.empty()) return {};
  // A table of cells can do without their keys.
  const ColumnMapping& first = table.columns.front();
  if (table.HasCellsLayout() &&
      (SourceImpliedBy(first.name) != nullptr ||
       Options(Nth<CatalogColumn>(catalog.columns, 0)->options).Text("source"))) {
    return {};
  }
  if (first.number != 1) {
    throw Error(sqlstate::kInvalidTableDefinition,
                fmt::format(R"(foreign table "{}" cannot do without its first column)",
                            table.relation_name),
                "That column is the row key.",
                "Set the option row_key to say which columns hold the key instead.");
  }
  return TemplateOfColumn(ToUtf8(first.name));
}

void MapFamilies(TableMapping& table, const Options& options) {
  if (auto family = options.Family()) table.families.push_back(std::move(*family));
  for (const ColumnMapping& column : table.columns) {
    if (!column.NamesCells() || column.family.empty()) continue;
    if (std::ranges::count(table.families, column.family) == 0) {
      table.families.push_back(column.family);
    }
  }
}

uint32_t CellVersions(const Options& options) {
  const std::optional<int> versions = options.Count("versions");
  if (LayoutOf(options) == Layout::kCells) return versions.value_or(1);
  if (versions.value_or(1) == 1) return 0;
  throw Error(sqlstate::kInvalidTableDefinition, R"(option "versions" needs layout 'cells')",
              "A row shows only the newest version of each cell.",
              "Set the option layout to 'cells', or drop versions.");
}

void MapColumns(TableMapping& table, const CatalogTable& catalog) {
  const Options options(catalog.options);
  table.cell_versions = CellVersions(options);
  for (const CatalogColumn* column : Items<CatalogColumn>(catalog.columns)) {
    table.columns.push_back(PlaceColumn(*column, table, options));
  }
  table.row_key_template = KeyTemplate(table, catalog);
  FindKeyColumns(table);
  for (int i = 0; i < list_length(catalog.columns); ++i) {
    CompleteColumn(table.columns[i], *Nth<CatalogColumn>(catalog.columns, i), table, options);
  }
  LayOutRowKey(table, options);
  MapFamilies(table, options);
}

TableMapping MapTable(Oid relation_id, CatalogTable catalog) {
  const Options options(catalog.options);
  const auto count = [&](std::string_view name) {
    const auto own = options.Count(name);
    return own ? own : Options(catalog.server_options).Count(name);
  };
  const auto flag = [&](std::string_view name) {
    const auto own = options.Flag(name);
    return own ? own : Options(catalog.server_options).Flag(name);
  };
  TableMapping table{};
  table.relation_id = relation_id;
  table.server_id = catalog.server_id;
  table.relation_name = catalog.name;
  table.batch_size = count("batch_size").value_or(kDefaultBatchSize);
  table.fetch_size = count("fetch_size").value_or(kDefaultFetchSize);
  table.on_error = options.OnError();
  table.marker_qualifier = options.Bytes("marker_qualifier");
  table.on_duplicate = options.DuplicateRule();
  table.cell_ttl = options.Lifetime("cell_ttl");
  table.is_truncatable = flag("truncatable").value_or(flag("updatable").value_or(true));
  table.sample_rows = count("sample_rows");
  RefuseOptionsOfOtherLayouts(options);
  if (LayoutOf(options) != Layout::kOpenTsdb) {
    MapColumns(table, catalog);
  } else if (ContentOf(options) == Content::kUids) {
    catalog.options = MapUidsAsCells(table, catalog.columns);
    MapColumns(table, catalog);
  } else {
    MapSeries(table, catalog.columns, options);
  }
  return table;
}

}  // namespace

const ColumnMapping& TableMapping::Column(AttrNumber number) const {
  return *std::ranges::find(columns, number, &ColumnMapping::number);
}

ColumnNumbers TableMapping::AllColumns() const {
  ColumnNumbers numbers;
  for (const ColumnMapping& column : columns) numbers.insert(column.number);
  return numbers;
}

TableMapping LoadTableMapping(Oid relation_id) {
  const CatalogTable catalog = CallPostgres([&]() noexcept { return ReadCatalog(relation_id); });
  TableMapping table = MapTable(relation_id, catalog);
  const Options options(catalog.options);
  table.hbase_name = NormalizeTableName(options.Bytes("table_name").value_or(ToUtf8(catalog.name)));
  if (LayoutOf(options) == Layout::kOpenTsdb) NameUidTable(table, options);
  for (const ColumnMapping& column : table.columns) {
    if (!column.NamesCells() || table.HasCellsLayout() || !column.family.empty()) continue;
    throw Error(sqlstate::kFdwOptionNameNotFound,
                fmt::format(R"(column "{}" of foreign table "{}" has no family)", column.name,
                            table.relation_name),
                "It is not part of the row key, so it must be stored in a cell.",
                R"(Set the option "family" on the table or on the column.)");
  }
  return table;
}

void CheckTableDefinition(Oid relation_id) {
  MapTable(relation_id, CallPostgres([&]() noexcept { return ReadCatalog(relation_id); }));
}

}  // namespace hbase_fdw
