#include "pg/table_mapping.h"

#include <fmt/format.h>

#include <algorithm>

#include "client/names.h"
#include "pg/guard.h"
#include "pg/options.h"
#include "pg/server.h"
#include "pg/types.h"

extern "C" {
#include <access/relation.h>
#include <foreign/foreign.h>
#include <mb/pg_wchar.h>
}

namespace hbase_fdw {
namespace {

constexpr int kDefaultBatchSize = 2000;
constexpr int kDefaultFetchSize = 10000;

struct CatalogColumn {
  AttrNumber number;
  const char* name;
  Oid type_id;
  int32 type_modifier;
  const List* options;
};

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
  if (GetDatabaseEncoding() != PG_UTF8) {
    ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
            errmsg("hbase_fdw does not support database encoding %s", GetDatabaseEncodingName()),
            errhint("Use a database that was created with ENCODING 'UTF8'."));
  }
  CatalogTable table{name, foreign->serverid, foreign->options,
                     GetForeignServer(foreign->serverid)->options, NIL};
  for (int i = 0; i < relation->rd_att->natts; ++i) {
    const FormData_pg_attribute* attribute = TupleDescAttr(relation->rd_att, i);
    if (attribute->attisdropped) continue;
    CatalogColumn column{attribute->attnum, pstrdup(NameStr(attribute->attname)), InvalidOid,
                         attribute->atttypmod,
                         GetForeignColumnOptions(relation_id, attribute->attnum)};
    column.type_id = getBaseTypeAndTypmod(attribute->atttypid, &column.type_modifier);
    table.columns = lappend(table.columns, Allocate(column));
  }
  relation_close(relation, NoLock);
  return table;
}

ColumnMapping MapColumn(const CatalogColumn& column, const CatalogTable& table) {
  const auto type = BaseValueType(column.type_id, column.type_modifier);
  if (!type) {
    throw Error(sqlstate::kFeatureNotSupported,
                fmt::format(R"(column "{}" of foreign table "{}" has the unsupported type {})",
                            column.name, table.name, CallPostgres([&]() noexcept {
                              return format_type_be(column.type_id);
                            })),
                "",
                "Declare it as text or bytea, and cast it in a view. The other types are smallint, "
                "integer, bigint, real, double precision, numeric, boolean, varchar, char, date, "
                "timestamp, timestamptz and uuid.");
  }
  const Options own(column.options);
  const Options inherited(table.options);
  return {column.number,
          column.name,
          column.type_id,
          column.type_modifier,
          *type,
          own.Encoding().value_or(inherited.Encoding().value_or(plan::ENCODING_TEXT)),
          std::nullopt,
          own.Family().value_or(inherited.Family().value_or("")),
          own.Qualifier().value_or(column.name)};
}

ColumnMapping& KeyColumn(TableMapping& table, const std::string& name) {
  for (const std::string& candidate : {name, FoldedName(name)}) {
    const auto found = std::ranges::find(table.columns, candidate, &ColumnMapping::name);
    if (found != table.columns.end() && !found->key_piece) return *found;
  }
  throw Error(sqlstate::kUndefinedColumn,
              fmt::format(R"(row_key names column "{}", which foreign table "{}" does not have)",
                          name, table.relation_name),
              "", "Correct the option row_key, or add the column.");
}

void MapRowKey(TableMapping& table, const Options& options) {
  if (const auto text = options.Text("row_key")) {
    table.row_key_template = ParseRowKeyTemplate(*text);
  } else if (!table.columns.empty()) {
    if (table.columns.front().number != 1) {
      throw Error(sqlstate::kInvalidTableDefinition,
                  fmt::format(R"(foreign table "{}" cannot do without its first column)",
                              table.relation_name),
                  "That column is the row key.",
                  "Set the option row_key to say which columns hold the key instead.");
    }
    table.row_key_template = {{true, table.columns.front().name}};
  }
  const ColumnMapping* undelimited = nullptr;
  for (const TemplatePiece& piece : table.row_key_template) {
    if (!piece.is_column) {
      table.row_key.push_back({piece.text});
      undelimited = nullptr;
      continue;
    }
    ColumnMapping& column = KeyColumn(table, piece.text);
    if (undelimited != nullptr) {
      throw Error(sqlstate::kInvalidTableDefinition,
                  fmt::format(R"(row_key of foreign table "{}" does not say where "{}" ends)",
                              table.relation_name, undelimited->name),
                  fmt::format(R"(Its width varies, and "{}" follows it directly.)", column.name),
                  "Put a delimiter between them, or give the first a fixed width: char(n), or a "
                  "number with encoding 'binary'.");
    }
    column.key_piece = table.row_key.size();
    table.row_key.push_back({"", column.type, column.encoding});
    undelimited = table.row_key.back().Width() == 0 ? &column : nullptr;
  }
}

void MapFamilies(TableMapping& table, const Options& options) {
  if (auto family = options.Family()) table.families.push_back(std::move(*family));
  for (const ColumnMapping& column : table.columns) {
    if (column.key_piece || column.family.empty()) continue;
    if (std::ranges::count(table.families, column.family) == 0) {
      table.families.push_back(column.family);
    }
  }
}

TableMapping MapTable(Oid relation_id, const CatalogTable& catalog) {
  const Options options(catalog.options);
  const auto count = [&](std::string_view name) {
    const auto own = options.Count(name);
    return own ? own : Options(catalog.server_options).Count(name);
  };
  TableMapping table{};
  table.relation_id = relation_id;
  table.server_id = catalog.server_id;
  table.relation_name = catalog.name;
  table.batch_size = count("batch_size").value_or(kDefaultBatchSize);
  table.fetch_size = count("fetch_size").value_or(kDefaultFetchSize);
  table.sample_rows = count("sample_rows");
  for (const CatalogColumn* column : Items<CatalogColumn>(catalog.columns)) {
    table.columns.push_back(MapColumn(*column, catalog));
  }
  MapRowKey(table, options);
  MapFamilies(table, options);
  return table;
}

}  // namespace

const char* ColumnMapping::TypeName() const {
  return CallPostgres([&]() noexcept { return format_type_with_typemod(type_id, type_modifier); });
}

const ColumnMapping& TableMapping::Column(AttrNumber number) const {
  return *std::ranges::find(columns, number, &ColumnMapping::number);
}

TableMapping LoadTableMapping(Oid relation_id) {
  const CatalogTable catalog = CallPostgres([&]() noexcept { return ReadCatalog(relation_id); });
  TableMapping table = MapTable(relation_id, catalog);
  table.hbase_name =
      NormalizeTableName(Options(catalog.options).Text("table_name").value_or(catalog.name));
  for (const ColumnMapping& column : table.columns) {
    if (column.key_piece || !column.family.empty()) continue;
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
