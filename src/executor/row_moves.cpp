#include "executor/row_moves.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "client/endpoint.h"
#include "client/write_limits.h"
#include "core/cell_map.h"
#include "executor/cell_times.h"
#include "executor/key_claims.h"

namespace hbase_fdw {
namespace {

using RowCells = std::map<CellName, std::string>;

// The stored row has a map for each family, and then its newest timestamp.
RowCells CellsOf(const TableMapping& table, const StoredRow& row) {
  RowCells cells;
  for (size_t i = 0; i < table.families.size(); ++i) {
    for (const auto& [qualifier, value] : UnpackCellMap(row.BytesOrEmpty(i))) {
      cells.emplace(CellName(table.families[i], qualifier), value);
    }
  }
  return cells;
}

bool Holds(const RowCondition& condition, const RowCells& cells) {
  return std::ranges::all_of(condition.cells, [&](const ExpectedCell& expected) {
    const auto found = cells.find({expected.family, expected.qualifier});
    return found == cells.end() ? !expected.value : expected.value == found->second;
  });
}

// Carried cells get the server's time: with their own, a tombstone at the new key could hide them.
RowWrite NewRow(RowCells carried, const RowChange& move) {
  RowWrite row{move.new_key.value_or(""), {}, std::nullopt, move.write.time_to_live};
  for (const CellWrite& cell : move.write.cells) {
    carried.erase({cell.family, cell.qualifier});
    if (cell.IsPut()) row.cells.push_back(cell);
  }
  for (auto& [name, value] : carried) {
    row.cells.push_back({name.first, name.second, std::move(value)});
  }
  return row;
}

// It depends on every cell that was carried or has a column, so that no change to one is lost.
RowWrite OldRowsDelete(const TableMapping& table, const StoredRow& stored, const RowCells& carried,
                       RowCondition condition) {
  std::set<CellName> missing;
  for (const ExpectedCell& cell : std::exchange(condition.cells, {})) {
    missing.emplace(cell.family, cell.qualifier);
  }
  for (const ColumnMapping& column : table.columns) {
    if (column.source == Source::kCell) missing.emplace(column.family, column.qualifier);
  }
  for (const CellName& name : missing) {
    if (!carried.contains(name)) condition.cells.push_back({name.first, name.second, std::nullopt});
  }
  for (const auto& [name, value] : carried) {
    condition.cells.push_back({name.first, name.second, value});
  }
  RowWrite row{stored.key, {}, std::move(condition)};
  DeleteFamilies(table, TimestampIn(stored.BytesOrEmpty(table.families.size())), row);
  CheckLimits(table.hbase_name, row);
  return row;
}

std::map<std::string, StoredRow> FetchOldRows(const WriteTarget& target,
                                              const std::vector<RowChange>& moves) {
  RowFields fields(target.table);
  for (const auto& family : target.table.families) fields.UseBytes(plan::CellAddress::MAP, family);
  fields.UseBytes(plan::CellAddress::NEWEST_TIMESTAMP);
  std::set<std::string> keys;
  for (const RowChange& move : moves) keys.insert(move.write.key);
  return FetchRows(target, fields, keys);
}

void RefuseUnsafeMoves(const TableMapping& table, Cluster& cluster) {
  const auto refusal = [&](const char* detail, const char* hint) {
    return Error(
        sqlstate::kFeatureNotSupported,
        fmt::format(R"(cannot change a row key of foreign table "{}")", table.relation_name),
        detail, hint);
  };
  if (cluster.HasVisibilityLabels(Stage::kStarting)) {
    throw refusal("The cluster has visibility labels, which the moved cells would lose.",
                  "If the row has none, insert it under the new key, and delete the old one.");
  }
  if (cluster.options().thrift && !ProbeEndpoint(cluster, table.hbase_name).IsComplete()) {
    throw refusal("Without the coprocessor, a gateway cannot tell that the old row is unchanged.",
                  "Attach it with hbase_attach_coprocessor(), or use transport 'rpc'.");
  }
}

}  // namespace

std::vector<bool> MoveRows(WriteTarget& target, std::vector<RowChange> moves) {
  const TableMapping& table = target.table;
  if (!moves.empty()) RefuseUnsafeMoves(table, *target.cluster);
  const std::map<std::string, StoredRow> old_rows = FetchOldRows(target, moves);
  // These three have an entry for each move that is still on.
  std::vector<size_t> places;
  std::vector<RowWrite> creations;
  std::vector<RowWrite> deletes;
  for (size_t i = 0; i < moves.size(); ++i) {
    const auto old = old_rows.find(moves[i].write.key);
    if (old == old_rows.end()) continue;
    const RowCondition condition = moves[i].write.condition.value_or(RowCondition{});
    RowCells cells = CellsOf(table, old->second);
    if (!Holds(condition, cells)) continue;
    places.push_back(i);
    deletes.push_back(OldRowsDelete(table, old->second, cells, condition));
    creations.push_back(NewRow(std::move(cells), moves[i]));
  }

  const std::vector<std::string> new_keys = KeysOf(creations);
  RefuseTakenKeys(table, new_keys, FindFreeKeys(target, creations));
  const std::vector<bool> are_created = ClaimKeys(target, std::move(creations));
  std::vector<RowWrite> due_deletes;
  for (size_t i = 0; i < places.size(); ++i) {
    if (are_created[i]) due_deletes.push_back(std::move(deletes[i]));
  }
  const std::vector<bool> are_deleted = target.writer.WriteIf(std::move(due_deletes));

  std::vector<bool> have_moved(moves.size());
  std::vector<RowWrite> stale_copies;
  for (size_t i = 0, due = 0; i < places.size(); ++i) {
    if (!are_created[i]) continue;
    have_moved[places[i]] = are_deleted[due++];
    if (have_moved[places[i]]) continue;
    DeleteFamilies(table, -1, stale_copies.emplace_back(RowWrite{new_keys[i], {}}));
  }
  target.writer.Write(std::move(stale_copies));
  target.writer.Finish();
  RefuseTakenKeys(table, new_keys, are_created);
  return have_moved;
}

}  // namespace hbase_fdw
