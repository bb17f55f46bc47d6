#include "pg/ddl_trigger.h"

#include <string>

#include "client/bytes.h"
#include "client/names.h"
#include "core/row_key_template.h"
#include "pg/guard.h"
#include "pg/options.h"
#include "pg/server.h"
#include "pg/server_encoding.h"
#include "pg/table_mapping.h"

extern "C" {
#include <catalog/namespace.h>
#include <catalog/pg_inherits.h>
#include <executor/spi.h>
#include <foreign/foreign.h>
#include <utils/guc.h>
}

namespace hbase_fdw {
namespace {

// The relation that the command changed, if any. Its name may by now lead to another one.
Oid ChangedRelation() noexcept {
  SPI_connect();
  SPI_execute(
      "SELECT objid FROM pg_catalog.pg_event_trigger_ddl_commands()"
      " WHERE classid OPERATOR(pg_catalog.=) 'pg_catalog.pg_class'::pg_catalog.regclass",
      true, 1);
  bool is_null = false;
  const Oid relation = SPI_processed == 0
                           ? InvalidOid
                           : DatumGetObjectId(SPI_getbinval(SPI_tuptable->vals[0],
                                                            SPI_tuptable->tupdesc, 1, &is_null));
  SPI_finish();
  return relation;
}

// Ours among a relation and those that inherit from it.
List* HBaseTablesUnder(Oid root, bool with_children) noexcept {
  if (!OidIsValid(root)) return NIL;
  List* found = NIL;
  const List* all =
      with_children ? find_all_inheritors(root, NoLock, nullptr) : list_make1_oid(root);
  for (int i = 0; i < list_length(all); ++i) {
    const Oid table = list_nth_oid(all, i);
    if (get_rel_relkind(table) == RELKIND_FOREIGN_TABLE &&
        IsHBaseServer(GetForeignTable(table)->serverid)) {
      found = lappend_oid(found, table);
    }
  }
  return found;
}

// `change` is ADD or SET, and the option's name. Without a column it is the table's option.
void AlterOption(Oid table, const char* column, const char* change, const std::string& value) {
  CallPostgres([&]() noexcept {
    const char* command =
        psprintf("ALTER FOREIGN TABLE ONLY %s %s OPTIONS (%s %s)",
                 quote_qualified_identifier(get_namespace_name(get_rel_namespace(table)),
                                            get_rel_name(table)),
                 column ? psprintf("ALTER COLUMN %s", quote_identifier(column)) : "", change,
                 quote_literal_cstr(value.c_str()));
    SPI_connect();
    SPI_execute(command, false, 0);
    SPI_finish();
  });
}

Options TableOptions(Oid table) {
  return Options(CallPostgres([&]() noexcept { return GetForeignTable(table)->options; }));
}

void PinTableName(Oid table, const std::string& old_name) {
  if (TableOptions(table).Text("table_name")) return;
  try {
    NormalizeTableName(old_name);
  } catch (const Error&) {
    return;  // A name that HBase refuses never led to any cells.
  }
  AlterOption(table, nullptr, "ADD table_name", old_name);
}

// Returns whether the column is part of the key.
bool RenameInRowKey(Oid table, const RenameStmt& rename, AttrNumber column) {
  const auto text = TableOptions(table).Text("row_key");
  if (!text) return false;
  std::vector<TemplatePiece> pieces = ParseRowKeyTemplate(ToUtf8(*text));
  const std::string new_name = ToUtf8(rename.newname);
  const auto is_the_column = [&](const std::string& utf8_name) {
    const std::string name = FromUtf8(utf8_name);
    const AttrNumber exact =
        CallPostgres([&]() noexcept { return get_attnum(table, name.c_str()); });
    return (exact == InvalidAttrNumber || exact == column) &&
           (name == rename.subname || AsciiLower(name) == rename.subname);
  };
  if (!RenameInTemplate(pieces, is_the_column, new_name)) return false;
  AlterOption(table, nullptr, "SET row_key", FromUtf8(FormatRowKeyTemplate(pieces)));
  return IsKeyPart(pieces, new_name);
}

Options ColumnOptions(Oid table, AttrNumber column) {
  return Options(CallPostgres([&]() noexcept { return GetForeignColumnOptions(table, column); }));
}

// Whether the first column is the row key, under the rows layout.
bool HasDefaultKey(Oid table) {
  if (TableOptions(table).Text("row_key")) return false;
  for (AttrNumber column = 1;
       CallPostgres([&]() noexcept { return get_attname(table, column, true); }) != nullptr;
       ++column) {
    if (DeclaredSource(ColumnOptions(table, column), false) == Source::kWholeKey) return false;
  }
  return true;
}

void PinColumnName(Oid table, const RenameStmt& rename) {
  const AttrNumber column =
      CallPostgres([&]() noexcept { return get_attnum(table, rename.newname); });
  const Options options = ColumnOptions(table, column);
  if (RenameInRowKey(table, rename, column)) return;
  const auto pin_qualifier = [&] {
    const std::string qualifier = ToUtf8(rename.subname);
    AlterOption(table, rename.newname, "ADD qualifier", Printable(qualifier, qualifier.size()));
  };
  const Layout layout = LayoutOf(TableOptions(table));
  if (layout == Layout::kOpenTsdb) {
    const SeriesSource old =
        SeriesSourceOf(rename.subname, options, ContentOf(TableOptions(table)));
    if (!options.Text("source")) AlterOption(table, rename.newname, "ADD source", old.keyword);
    if (old.source == Source::kTag && !options.Text("qualifier")) pin_qualifier();
  } else if (layout == Layout::kCells) {
    // A column that had no source by its name was the default key.
    const char* implied = SourceImpliedBy(rename.subname);
    if (options.Text("source")) return;
    AlterOption(table, rename.newname, "ADD source", implied != nullptr ? implied : "row_key");
  } else if (DeclaredSource(options, false).value_or(Source::kCell) == Source::kCell &&
             !options.Text("qualifier") && (column != 1 || !HasDefaultKey(table))) {
    pin_qualifier();
  }
}

template <class F>
void ForEachTable(Oid root, bool with_children, F action) {
  const List* tables =
      CallPostgres([&]() noexcept { return HBaseTablesUnder(root, with_children); });
  for (int i = 0; i < list_length(tables); ++i) action(list_nth_oid(tables, i));
}

void AfterRename(const RenameStmt& rename) {
  if (rename.relation == nullptr) return;
  const Oid renamed = CallPostgres([]() noexcept { return ChangedRelation(); });
  if (rename.renameType == OBJECT_COLUMN) {
    ForEachTable(renamed, true, [&](Oid table) { PinColumnName(table, rename); });
  } else if (rename.subname == nullptr) {
    ForEachTable(renamed, false, [&](Oid table) { PinTableName(table, rename.relation->relname); });
  }
}

void CheckTables(const RangeVar* name, bool with_children) {
  const Oid root = CallPostgres([&]() noexcept { return RangeVarGetRelid(name, NoLock, true); });
  ForEachTable(root, with_children, CheckTableDefinition);
}

}  // namespace

void AfterDdl(const Node* statement) {
  if (IsA(statement, RenameStmt)) {
    AfterRename(*As<RenameStmt>(statement));
    return;
  }
  // A dump turns this setting off, and gives a column its options only after the table is made.
  if (!check_function_bodies) return;
  if (IsA(statement, CreateForeignTableStmt)) {
    CheckTables(As<CreateStmt>(statement)->relation, false);
  } else if (IsA(statement, AlterTableStmt)) {
    const RangeVar* name = As<AlterTableStmt>(statement)->relation;
    CheckTables(name, name->inh);
  }
}

}  // namespace hbase_fdw
