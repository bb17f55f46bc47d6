#include "import/import_schema.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/row_sampler.h"
#include "import/local_names.h"
#include "import/opentsdb_import.h"
#include "import/phoenix_import.h"
#include "import/sample_import.h"
#include "pg/guard.h"
#include "pg/messages.h"
#include "pg/options.h"
#include "pg/series_mapping.h"
#include "pg/server.h"
#include "pg/server_encoding.h"
#include "pg/session_clusters.h"

extern "C" {
#include <foreign/fdwapi.h>
}

namespace hbase_fdw {
namespace {

enum class Method : uint8_t { kSample, kPhoenix, kOpenTsdb };

// What can be wrong with one table, and leave the others readable.
constexpr std::array kSkippedStates = {
    sqlstate::kFeatureNotSupported,   sqlstate::kFdwInvalidAttributeValue,
    sqlstate::kInsufficientPrivilege, sqlstate::kObjectNotInPrerequisiteState,
    sqlstate::kProgramLimitExceeded,  sqlstate::kUndefinedTable};

Method MethodOf(const List* options) {
  const Method method = Options(options)
                            .Keyword<Method>("method", {{"sample", Method::kSample},
                                                        {"phoenix", Method::kPhoenix},
                                                        {"opentsdb", Method::kOpenTsdb}})
                            .value_or(Method::kSample);
  std::vector<std::string_view> valid = {"method"};
  if (method != Method::kPhoenix) valid.emplace_back("sample_rows");
  if (method == Method::kOpenTsdb) {
    valid.insert(valid.end(), {"table_name", "tags"});
    valid.insert(valid.end(), kSeriesOptions.begin(), kSeriesOptions.end());
  }
  std::vector<std::string_view> given;
  for (const DefElem* option : Items<DefElem>(options)) {
    const std::string_view name = option->defname;
    if (std::ranges::count(valid, name) == 0) {
      throw Error(sqlstate::kFdwInvalidOptionName, fmt::format(R"(invalid option "{}")", name), "",
                  fmt::format("Valid options in this context are: {}.", fmt::join(valid, ", ")));
    }
    if (std::ranges::count(given, name) != 0) {
      throw Error(sqlstate::kFdwInvalidOptionName,
                  fmt::format(R"(option "{}" provided more than once)", name));
    }
    given.push_back(name);
  }
  return method;
}

std::vector<RemoteTable> ListTables(const ImportForeignSchemaStmt& statement, Oid server_id) {
  const Method method = MethodOf(statement.options);
  const std::string schema = ToUtf8(statement.remote_schema);
  const std::shared_ptr<Cluster> cluster = ClusterFor(server_id, GetUserId());
  if (method == Method::kPhoenix) return PhoenixTablesIn({server_id, cluster}, schema);
  const Options server = ServerOptions(server_id);
  const Options options(statement.options);
  const int sample_rows = options.Count("sample_rows")
                              .value_or(server.Count("sample_rows").value_or(kDefaultSampleRows));
  return method == Method::kOpenTsdb ? OpenTsdbTablesIn(cluster, schema, options, sample_rows)
                                     : SampledTablesIn(cluster, schema, sample_rows);
}

// PostgreSQL passes over them in silence, and it has folded any that was not in quotes.
void WarnOfUnknownNames(const ImportForeignSchemaStmt& statement,
                        const std::vector<std::string>& names) {
  for (const RangeVar* listed : Items<RangeVar>(statement.table_list)) {
    if (std::ranges::count(names, listed->relname) != 0) continue;
    const auto near = std::ranges::find_if(
        names, [&](const std::string& name) { return IsNearMatch(name, listed->relname); });
    Warn(fmt::format(R"(remote schema "{}" has no table "{}")", statement.remote_schema,
                     listed->relname),
         "", near == names.end() ? "" : fmt::format("Perhaps you meant {}.", QuotedName(*near)));
  }
}

std::optional<TableDefinition> DefineOrSkip(const RemoteTable& table,
                                            const std::string& local_name) {
  try {
    return table.define(local_name);
  } catch (const Error& error) {
    if (std::ranges::count(kSkippedStates, error.state()) == 0) throw;
    const bool is_unreadable = error.state() == sqlstate::kFeatureNotSupported;
    Warn(fmt::format(R"(skipping table "{}"{})", Legible(table.name),
                     is_unreadable ? "" : fmt::format(": {}", error.what())),
         error.detail(), error.hint());
    return std::nullopt;
  }
}

List* CreateStatements(ImportForeignSchemaStmt& statement, Oid server_id) {
  const std::vector<RemoteTable> tables = ListTables(statement, server_id);
  // All are named, so that a table's name does not depend on which are chosen.
  std::vector<std::string> remote_names;
  remote_names.reserve(tables.size());
  for (const RemoteTable& table : tables) remote_names.push_back(table.name);
  const std::vector<std::string> names = LocalNames(remote_names);
  WarnOfUnknownNames(statement, names);

  List* commands = NIL;
  for (size_t i = 0; i < tables.size(); ++i) {
    if (!IsImportableForeignTable(names[i].c_str(), &statement)) continue;
    const std::string local_name = QuotedName(statement.local_schema) + "." + QuotedName(names[i]);
    const std::optional<TableDefinition> table = DefineOrSkip(tables[i], local_name);
    if (!table) continue;
    if (names[i] != Legible(tables[i].name)) {
      Notify(fmt::format(R"(table "{}" is imported as {})", Legible(tables[i].name), local_name));
    }
    const std::string command = CreateStatement(*table, local_name, statement.server_name);
    commands = CallPostgres([&]() noexcept { return lappend(commands, pstrdup(command.c_str())); });
  }
  return commands;
}

}  // namespace

List* ImportForeignSchema(ImportForeignSchemaStmt* statement, Oid server_id) noexcept {
  return EnterCpp([&] { return CreateStatements(*statement, server_id); });
}

}  // namespace hbase_fdw
