#include "import/definition.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "client/bytes.h"
#include "import/local_names.h"
#include "pg/messages.h"
#include "pg/postgres.h"

extern "C" {
#include <access/htup_details.h>
}

namespace hbase_fdw {
namespace {

constexpr std::array kSystemColumns = {"cmax", "cmin", "ctid", "tableoid", "xmax", "xmin"};

// The family tells apart columns of one name, and stands in for a name that is empty.
std::string WantedName(const ColumnDefinition& column, const TableDefinition& table) {
  const bool is_clear = !column.name.empty() && std::ranges::count(table.columns, column.name,
                                                                   &ColumnDefinition::name) == 1;
  return is_clear || !column.qualifier ? column.name : column.family + "_" + column.name;
}

std::string OptionsClause(const OptionList& options) {
  std::vector<std::string> items;
  for (const auto& [name, value] : options) {
    items.push_back(fmt::format("{} {}", name, QuotedText(value)));
  }
  return items.empty() ? "" : fmt::format(" OPTIONS ({})", fmt::join(items, ", "));
}

std::string ColumnClause(const TableDefinition& table, size_t index) {
  const ColumnDefinition& column = table.columns[index];
  OptionList options;
  if (!column.family.empty() && column.family != table.family) {
    options.emplace_back("family", EscapedOption(column.family));
  }
  if (column.qualifier) {
    std::string qualifier = EscapedOption(*column.qualifier);
    if (qualifier != column.name || qualifier != *column.qualifier) {
      options.emplace_back("qualifier", std::move(qualifier));
    }
  }
  options.insert(options.end(), column.options.begin(), column.options.end());
  // Only under this collation is the order of the keys that of the text.
  const bool is_text_key = std::ranges::count(table.key_columns, index) != 0 &&
                           (column.type.starts_with("text") || column.type.starts_with("char"));
  return fmt::format("{} {}{}{}{}{}", QuotedName(column.name), column.type, OptionsClause(options),
                     is_text_key ? R"( COLLATE pg_catalog."C")" : "",
                     column.not_null ? " NOT NULL" : "",
                     column.default_value ? " DEFAULT " + QuotedText(*column.default_value) : "");
}

std::string KeyTemplate(const TableDefinition& table) {
  std::string delimiter = table.key_delimiter ? Printable({&*table.key_delimiter, 1}) : "";
  if (delimiter == "{" || delimiter == "}") delimiter += delimiter;
  std::vector<std::string> parts;
  parts.reserve(table.key_columns.size());
  for (const size_t index : table.key_columns) {
    parts.push_back("{" + QuotedName(table.columns[index].name) + "}");
  }
  return fmt::format("{}{}", table.key_salt, fmt::join(parts, delimiter));
}

}  // namespace

Error Unreadable(std::string reason, std::string hint) {
  return {sqlstate::kFeatureNotSupported, "cannot import the table", std::move(reason),
          std::move(hint)};
}

void NameColumns(TableDefinition& table, const std::string& local_name) {
  if (table.columns.size() > MaxHeapAttributeNumber) {
    throw Unreadable(fmt::format("It has {} columns, and PostgreSQL allows {}.",
                                 table.columns.size(), MaxHeapAttributeNumber),
                     "Create a foreign table with the columns that you need.");
  }
  std::vector<std::string> wanted;
  wanted.reserve(table.columns.size());
  for (const ColumnDefinition& column : table.columns) wanted.push_back(WantedName(column, table));
  const std::vector<std::string> names = LocalNames(wanted, kSystemColumns);
  for (size_t i = 0; i < names.size(); ++i) {
    ColumnDefinition& column = table.columns[i];
    if (names[i] != Legible(column.name)) {
      Notify(fmt::format(R"(column "{}{}" of {} is imported as {})",
                         column.qualifier ? Legible(column.family) + ":" : "", Legible(column.name),
                         local_name, QuotedName(names[i])));
    }
    column.name = names[i];
  }
}

std::string CreateStatement(const TableDefinition& table, const std::string& local_name,
                            const std::string& server) {
  std::vector<std::string> columns;
  columns.reserve(table.columns.size());
  for (size_t i = 0; i < table.columns.size(); ++i) columns.push_back(ColumnClause(table, i));
  OptionList options = {{"table_name", EscapedOption(table.hbase_name)}};
  if (!table.key_columns.empty()) options.emplace_back("row_key", KeyTemplate(table));
  if (!table.family.empty()) options.emplace_back("family", EscapedOption(table.family));
  options.insert(options.end(), table.options.begin(), table.options.end());
  return fmt::format("CREATE FOREIGN TABLE {} (\n  {}\n) SERVER {}{}", local_name,
                     fmt::join(columns, ",\n  "), QuotedName(server), OptionsClause(options));
}

}  // namespace hbase_fdw
