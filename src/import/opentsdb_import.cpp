#include "import/opentsdb_import.h"

#include <algorithm>
#include <ranges>

#include "client/bytes.h"
#include "client/names.h"
#include "core/opentsdb/layout_check.h"
#include "pg/series_mapping.h"
#include "pg/server_encoding.h"

namespace hbase_fdw {
namespace {

using Columns = std::vector<ColumnDefinition>;

Columns TagColumns(const Options& options, const Columns& others) {
  const std::string list = ToUtf8(options.Text("tags").value_or(""));
  Columns columns;
  for (const auto item : std::views::split(list, ',')) {
    const std::string tag(Trim(std::string_view(item.begin(), item.end())));
    if (tag.empty() || std::ranges::count(columns, tag, &ColumnDefinition::qualifier) != 0)
      continue;
    const bool is_taken = std::ranges::count(others, tag, &ColumnDefinition::name) != 0;
    columns.push_back({is_taken ? "tag_" + tag : tag, "text", "", tag, {{"source", "tag"}}});
  }
  return columns;
}

}  // namespace

std::vector<RemoteTable> OpenTsdbTablesIn(const std::shared_ptr<Cluster>& cluster,
                                          const std::string& hbase_namespace,
                                          const Options& options, size_t sample_rows) {
  const std::string name = options.Bytes("table_name").value_or("tsdb");
  const bool has_namespace = name.find(':') != std::string::npos;
  const std::string data_table =
      NormalizeTableName(has_namespace ? name : hbase_namespace + ":" + name);
  SeriesLayout layout = SeriesLayoutOf(options);
  layout.uid_table = UidTableOf(options, data_table);
  if (const auto misfit =
          CheckSeriesLayout(cluster, data_table, kSeriesFamily, layout, sample_rows)) {
    throw Error(*misfit);
  }

  const auto remote = [&](const char* content, Columns columns) {
    TableDefinition table{};
    table.hbase_name = data_table;
    table.columns = std::move(columns);
    table.options = {{"layout", "opentsdb"}, {"content", content}};
    for (const char* option : kSeriesOptions) {
      if (const auto value = options.Text(option)) table.options.emplace_back(option, *value);
    }
    return RemoteTable{content, [table](const std::string& local_name) mutable {
                         NameColumns(table, local_name);
                         return table;
                       }};
  };
  Columns points = {{"metric", "text"},
                    {"tags", "jsonb"},
                    {"time", "timestamptz"},
                    {"value", "float8"},
                    {"int_value", "bigint"}};
  std::ranges::move(TagColumns(options, points), std::back_inserter(points));
  return {remote("points", points),
          remote("annotations", {{"metric", "text"},
                                 {"tags", "jsonb"},
                                 {"time", "timestamptz"},
                                 {"end_time", "timestamptz"},
                                 {"description", "text"},
                                 {"notes", "text"},
                                 {"custom", "jsonb"}}),
          remote("uids", {{"kind", "text"}, {"name", "text"}, {"uid", "bytea"}})};
}

}  // namespace hbase_fdw
