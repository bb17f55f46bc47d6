// The SQL function hbase_import_hive.
#include "import/hive_import.h"
#include "import/local_names.h"
#include "pg/functions/function_call.h"

extern "C" {
#include <catalog/namespace.h>
#include <executor/spi.h>
}

namespace hbase_fdw {
namespace {

std::map<std::string, std::string> PropertiesOf(const FunctionCall& call, int index) {
  const auto given = call.JsonScalars(index);
  if (!given) {
    throw Error(sqlstate::kInvalidParameterValue, "the properties must be a JSON object of strings",
                "", R"(For example: '{"hbase.table.default.storage.type": "binary"}'.)");
  }
  std::map<std::string, std::string> properties;
  for (const auto& [name, value] : *given) {
    if (value) properties[name] = *value;
  }
  return properties;
}

// The name is taken as it is, except that what precedes its first dot may be a schema.
std::string SqlName(const std::string& name) {
  const size_t dot = name.find('.');
  const std::string schema = name.substr(0, dot);
  const bool is_qualified = dot != std::string::npos && CallPostgres([&]() noexcept {
                              return OidIsValid(get_namespace_oid(schema.c_str(), true));
                            });
  const std::string table = is_qualified ? name.substr(dot + 1) : name;
  if (table.empty()) {
    throw Error(sqlstate::kInvalidParameterValue, "the foreign table needs a name", "",
                "Give it as the second argument.");
  }
  return (is_qualified ? QuotedName(schema) + "." : "") + QuotedName(table);
}

}  // namespace

HBASE_FDW_FUNCTION(hbase_import_hive) {
  const Server server = call.server();
  const std::string name = SqlName(call.Bytes(1));
  TableDefinition table =
      DefineHiveTable({NormalizeTableName(ToUtf8(call.Bytes(4))), ToUtf8(call.Bytes(2)),
                       ToUtf8(call.Bytes(3)), PropertiesOf(call, 5)});
  NameColumns(table, name);
  const std::string command = CreateStatement(table, name, server.name);
  CallPostgres([&]() noexcept {
    SPI_connect();
    SPI_execute(command.c_str(), false, 0);
    SPI_finish();
  });
}

}  // namespace hbase_fdw
