#include "executor/change_encoder.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "core/cell_map.h"
#include "executor/cell_encoder.h"
#include "executor/cell_times.h"
#include "executor/key_encoder.h"

namespace hbase_fdw {
namespace {

using plan::CellAddress;

bool Intersect(const ColumnNumbers& left, const ColumnNumbers& right) {
  return std::ranges::any_of(left, [&](AttrNumber number) { return right.contains(number); });
}

void SetNull(TupleTableSlot* slot, const ColumnMapping& column) {
  slot->tts_isnull[column.number - 1] = true;
}

// An entry is not written if it already has its new value. It must then still have it.
void ExpectKeptEntries(const ColumnMapping& map, std::string_view stored,
                       const std::vector<CellWrite>& cells, RowCondition& condition) {
  std::set<std::string_view> written;
  for (const CellWrite& cell : cells) {
    if (cell.family == map.family) written.insert(cell.qualifier);
  }
  for (const auto& [qualifier, value] : UnpackCellMap(stored)) {
    if (written.contains(qualifier)) continue;
    condition.cells.push_back({map.family, std::string(qualifier), std::string(value)});
  }
}

class RowsLayoutEncoder final : public ChangeEncoder {
 public:
  RowsLayoutEncoder(const TableMapping& table, const ChangeShape& shape, RowFields& fields)
      : table_(table),
        shape_(shape),
        key_columns_(ColumnsOfKey(table)),
        cell_encoder_(table, shape.changeable) {
    bool needs_newest = shape.is_delete;
    for (const ColumnMapping& column : table.columns) {
      if (!column.NamesCells()) continue;
      const bool is_changeable = shape.changeable.contains(column.number);
      const bool is_read = shape.read.contains(column.number);
      const auto use = [&](CellAddress::Part part) {
        return fields.UseBytes(part, column.family, column.qualifier);
      };
      if (column.map) {
        if (is_read || is_changeable) maps_.emplace(&column, use(CellAddress::MAP));
        needs_newest |= is_changeable;
        continue;
      }
      const CellName name(column.family, column.qualifier);
      if (is_read) values_.emplace(name, use(CellAddress::VALUE));
      if (is_changeable) timestamps_.emplace(name, use(CellAddress::TIMESTAMP));
    }
    if (needs_newest) newest_ = fields.UseBytes(CellAddress::NEWEST_TIMESTAMP);
  }

  [[nodiscard]] std::string IdentityOf(const StoredRow& row) const override { return row.key; }

  [[nodiscard]] RowChange Delete(const StoredRow& row) const override {
    RowWrite write{row.key, {}};
    DeleteFamilies(table_, Newest(row), write);
    if (shape_.has_returning || !values_.empty() || !maps_.empty()) {
      write.condition = ConditionOf(row, write);
    }
    return {std::move(write)};
  }

  [[nodiscard]] RowChange Update(const StoredRow& row, TupleTableSlot* slot,
                                 const ColumnNumbers& changed) const override {
    const auto stored_map = [&](const ColumnMapping& column) {
      return row.BytesOrEmpty(maps_.at(&column));
    };
    RowChange change{{row.key, cell_encoder_.EncodeChanges(slot, changed, stored_map)}};
    RowWrite& write = change.write;
    write.time_to_live = table_.cell_ttl;
    write.condition = ConditionOf(row, write);
    for (const auto& [column, position] : maps_) {
      if (changed.contains(column->number) && !shape_.read.contains(column->number)) {
        ExpectKeptEntries(*column, row.BytesOrEmpty(position), write.cells, *write.condition);
      }
    }
    if (Intersect(changed, key_columns_)) change.new_key = NewKey(row, slot, changed);
    for (CellWrite& cell : write.cells) {
      if (!change.new_key) Outrank(table_, TimestampOf(row, cell), cell);
    }
    ForgetTimestamps(change, slot, changed);
    return change;
  }

 private:
  [[nodiscard]] int64_t Newest(const StoredRow& row) const {
    return TimestampIn(newest_ ? row.BytesOrEmpty(*newest_) : "");
  }

  // For an entry of a map, it may be that of a newer cell.
  [[nodiscard]] int64_t TimestampOf(const StoredRow& row, const CellWrite& cell) const {
    const auto own = timestamps_.find({cell.family, cell.qualifier});
    return own == timestamps_.end() ? Newest(row) : TimestampIn(row.BytesOrEmpty(own->second));
  }

  [[nodiscard]] RowCondition ConditionOf(const StoredRow& row, const RowWrite& write) const {
    std::map<CellName, std::optional<std::string>> expected;
    for (const auto& [name, position] : values_) expected.emplace(name, row.cells.at(position));
    for (const auto& [column, position] : maps_) {
      if (!shape_.read.contains(column->number)) continue;
      for (const auto& [qualifier, value] : UnpackCellMap(row.BytesOrEmpty(position))) {
        expected.emplace(CellName(column->family, qualifier), value);
      }
      // No filter can say that a map has no further entry, but it can for those that are added.
      for (const CellWrite& cell : write.cells) {
        if (cell.IsPut() && cell.family == column->family &&
            cell.qualifier.starts_with(column->qualifier)) {
          expected.emplace(CellName(cell.family, cell.qualifier), std::nullopt);
        }
      }
    }
    RowCondition condition{table_.families, {}};
    for (auto& [name, value] : expected) {
      condition.cells.push_back({name.first, name.second, std::move(value)});
    }
    return condition;
  }

  // Nothing if the row stays where it is.
  std::optional<std::string> NewKey(const StoredRow& row, TupleTableSlot* slot,
                                    const ColumnNumbers& changed) const {
    for (const ColumnMapping& column : table_.columns) {
      if (column.source == Source::kWholeKey && !column.key_piece &&
          !changed.contains(column.number)) {
        SetNull(slot, column);
      }
    }
    // Made only now, since keys that cannot be computed rule out no other change.
    if (!key_encoder_) key_encoder_.emplace(table_);
    std::string key = key_encoder_->Encode(slot);
    return key == row.key ? std::nullopt : std::optional(std::move(key));
  }

  void ForgetTimestamps(const RowChange& change, TupleTableSlot* slot,
                        const ColumnNumbers& changed) const {
    for (const ColumnMapping& column : table_.columns) {
      if (column.source != Source::kTimestamp && column.source != Source::kNewestTimestamp)
        continue;
      const auto is_its_cell = [&](const CellWrite& cell) {
        return !column.NamesCells() ||
               (cell.family == column.family && cell.qualifier == column.qualifier);
      };
      if (!changed.contains(column.number) &&
          (change.new_key || std::ranges::any_of(change.write.cells, is_its_cell))) {
        SetNull(slot, column);
      }
    }
  }

  const TableMapping& table_;
  const ChangeShape& shape_;
  ColumnNumbers key_columns_;
  CellEncoder cell_encoder_;
  mutable std::optional<KeyEncoder> key_encoder_;
  // Positions among a stored row's cells.
  std::map<CellName, size_t> values_;      // of the cells that the statement reads
  std::map<CellName, size_t> timestamps_;  // of those that it may write
  std::map<const ColumnMapping*, size_t> maps_;
  std::optional<size_t> newest_;
};

class CellsLayoutEncoder final : public ChangeEncoder {
 public:
  CellsLayoutEncoder(const TableMapping& table, const ChangeShape& shape, RowFields& fields)
      : table_(table),
        cell_encoder_(table, {}),
        shows_versions_(table.cell_versions > 1),
        family_(fields.UseBytes(CellAddress::FAMILY)),
        qualifier_(fields.UseBytes(CellAddress::QUALIFIER)),
        timestamp_(fields.UseBytes(CellAddress::TIMESTAMP)) {
    const bool reads_value = std::ranges::any_of(shape.read, [&](AttrNumber number) {
      return table.Column(number).source == Source::kCell;
    });
    if (!shape.is_delete || shape.has_returning || reads_value) {
      value_ = fields.UseBytes(CellAddress::VALUE);
    }
  }

  [[nodiscard]] std::string IdentityOf(const StoredRow& row) const override {
    const StoredRow identity{row.key,
                             {row.cells.at(family_), row.cells.at(qualifier_),
                              shows_versions_ ? row.cells.at(timestamp_) : std::nullopt}};
    return identity.Serialize();
  }

  [[nodiscard]] RowChange Delete(const StoredRow& row) const override {
    CellWrite cell = CellOf(row);
    cell.timestamp = TimestampOf(row);
    cell.action = shows_versions_ ? CellAction::kDeleteVersion : CellAction::kDeleteColumn;
    return {{row.key, {std::move(cell)}, ConditionOf(row)}};
  }

  [[nodiscard]] RowChange Update(const StoredRow& row, TupleTableSlot* slot,
                                 const ColumnNumbers& changed) const override {
    RowWrite write{row.key, {}, ConditionOf(row), table_.cell_ttl};
    for (const AttrNumber number : changed) {
      const ColumnMapping& column = table_.Column(number);
      if (column.source != Source::kCell || !write.cells.empty()) RefuseChangeOf(column);
      CellWrite& cell = write.cells.emplace_back(CellOf(row));
      cell.value = cell_encoder_.EncodeValue(column, slot);
      if (shows_versions_) cell.timestamp = TimestampOf(row);
      Outrank(table_, TimestampOf(row), cell);
    }
    for (const ColumnMapping& column : table_.columns) {
      if (column.source == Source::kTimestamp && !shows_versions_) SetNull(slot, column);
    }
    return {std::move(write)};
  }

 private:
  [[nodiscard]] CellWrite CellOf(const StoredRow& row) const {
    return {std::string(row.BytesOrEmpty(family_)), std::string(row.BytesOrEmpty(qualifier_))};
  }

  [[nodiscard]] int64_t TimestampOf(const StoredRow& row) const {
    return TimestampIn(row.BytesOrEmpty(timestamp_));
  }

  [[nodiscard]] std::optional<RowCondition> ConditionOf(const StoredRow& row) const {
    if (!value_) return std::nullopt;
    const CellWrite cell = CellOf(row);
    return RowCondition{{cell.family},
                        {{cell.family, cell.qualifier, std::string(row.BytesOrEmpty(*value_))}},
                        shows_versions_ ? std::optional(TimestampOf(row)) : std::nullopt};
  }

  [[noreturn]] void RefuseChangeOf(const ColumnMapping& column) const {
    throw Error(sqlstate::kFeatureNotSupported,
                fmt::format(R"(cannot update column "{}" of foreign table "{}")", column.name,
                            table_.relation_name),
                "Under layout 'cells', only a cell's value can change.",
                "Insert the new cell, and delete the old one.");
  }

  const TableMapping& table_;
  CellEncoder cell_encoder_;
  bool shows_versions_;
  // Positions among a stored row's cells.
  size_t family_;
  size_t qualifier_;
  size_t timestamp_;
  std::optional<size_t> value_;
};

}  // namespace

std::unique_ptr<ChangeEncoder> ChangeEncoder::For(const TableMapping& table,
                                                  const ChangeShape& shape, RowFields& fields) {
  if (table.HasCellsLayout()) return std::make_unique<CellsLayoutEncoder>(table, shape, fields);
  return std::make_unique<RowsLayoutEncoder>(table, shape, fields);
}

void DeleteFamilies(const TableMapping& table, int64_t newest, RowWrite& row) {
  for (const std::string& family : table.families) {
    row.cells.push_back({family, "", "", std::nullopt, CellAction::kDeleteFamily});
    Outrank(table, newest, row.cells.back());
  }
}

}  // namespace hbase_fdw
