#include "executor/key_claims.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "client/bytes.h"
#include "client/write_limits.h"
#include "executor/cell_encoder.h"
#include "executor/stored_rows.h"
#include "executor/table_access.h"

namespace hbase_fdw {

std::vector<bool> FindFreeKeys(WriteTarget& target, const std::vector<RowWrite>& rows) {
  std::set<std::string> keys;
  for (const RowWrite& row : rows) {
    CheckLimits(target.table.hbase_name, row);
    keys.insert(row.key);
  }
  for (const auto& [key, row] : FetchRows(target, RowFields(target.table), keys)) keys.erase(key);
  std::vector<bool> are_free;
  are_free.reserve(rows.size());
  for (const RowWrite& row : rows) are_free.push_back(keys.erase(row.key) != 0);
  return are_free;
}

std::vector<bool> ClaimKeys(WriteTarget& target, std::vector<RowWrite> rows) {
  const CellWrite marker = ClaimMarker(target.table);
  const auto is_marker = [&](const CellWrite& cell) {
    return cell.family == marker.family && cell.qualifier == marker.qualifier;
  };
  for (RowWrite& row : rows) {
    // It must not outlive cells that were given an earlier time.
    const auto timestamp = row.cells.empty() ? std::nullopt : row.cells.front().timestamp;
    std::erase_if(row.cells, is_marker);
    row.cells.emplace_back(marker).timestamp = timestamp;
    row.condition = RowCondition{{}, {{marker.family, marker.qualifier, std::nullopt}}};
  }
  return target.writer.WriteIf(std::move(rows));
}

void RefuseTakenKeys(const TableMapping& table, const std::vector<std::string>& keys,
                     const std::vector<bool>& are_free) {
  const auto taken = std::find(are_free.begin(), are_free.end(), false);
  if (taken == are_free.end()) return;
  const std::string& key = keys.at(taken - are_free.begin());
  throw Error(
      sqlstate::kUniqueViolation,
      fmt::format(R"(duplicate row key in foreign table "{}")", table.relation_name),
      MayReadWholeTable(table) ? fmt::format(R"(Row "{}" already exists.)", Printable(key)) : "",
      "Choose another key, or delete that row first.");
}

std::vector<std::string> KeysOf(const std::vector<RowWrite>& rows) {
  std::vector<std::string> keys;
  keys.reserve(rows.size());
  for (const RowWrite& row : rows) keys.push_back(row.key);
  return keys;
}

}  // namespace hbase_fdw
