#include "executor/stored_rows.h"

#include <utility>

#include "core/page_scheduler.h"
#include "core/range_set.h"
#include "core/vector.h"
#include "core/wide_rows.h"
#include "executor/table_access.h"
#include "pg/settings.h"

namespace hbase_fdw {

StoredRow StoredRow::Of(const PageRows& rows, size_t row, size_t cell_count) {
  StoredRow stored{std::string(rows.Key(row)), {}};
  stored.cells.reserve(cell_count);
  for (size_t cell = 0; cell < cell_count; ++cell) stored.cells.emplace_back(rows.Cell(row, cell));
  return stored;
}

std::string StoredRow::Serialize() const {
  plan::Strings strings;
  strings.add_lengths(static_cast<int32_t>(key.size()));
  strings.set_data(key);
  for (const std::optional<std::string>& cell : cells) {
    strings.add_lengths(cell ? static_cast<int32_t>(cell->size()) : -1);
    if (cell) strings.mutable_data()->append(*cell);
  }
  return strings.SerializeAsString();
}

StoredRow StoredRow::Parse(std::string_view bytes) {
  plan::Strings strings;
  strings.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()));
  const StringsReader reader(strings, strings.lengths_size());
  StoredRow row{std::string(reader[0].value_or("")), {}};
  for (int i = 1; i < strings.lengths_size(); ++i) row.cells.emplace_back(reader[i]);
  return row;
}

std::map<std::string, StoredRow> FetchRows(const WriteTarget& target, const RowFields& fields,
                                           const std::set<std::string>& keys) {
  plan::Plan plan;
  *plan.mutable_mapping() = fields.mapping();
  plan.mutable_send_rows();
  const bool pushdown = settings::pushdown != settings::kPushdownOff;
  ReadRequest request = NewReadRequest(target.table, std::move(plan), pushdown);
  if (!SummarizesRows(fields.mapping())) request.method = ReadMethod::kLookup;
  request.ranges.clear();
  for (const std::string& key : keys) request.ranges.push_back(Only(key));

  ReadStatistics statistics;
  const Stage stage = target.writer.rows_written() > 0 ? Stage::kUnderWay : Stage::kStarting;
  PageScheduler pages(target.cluster, std::move(request), statistics, stage);
  const size_t cell_count = fields.mapping().cells_size();
  std::map<std::string, StoredRow> found;
  while (const std::optional<plan::Page> page = pages.Next()) {
    const PageRows rows(page->rows(), cell_count);
    for (size_t row = 0; row < rows.size(); ++row) {
      found.emplace(rows.Key(row), StoredRow::Of(rows, row, cell_count));
    }
  }
  return found;
}

}  // namespace hbase_fdw
