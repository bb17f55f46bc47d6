#include "executor/cell_encoder.h"

#include <fmt/format.h>

#include <algorithm>

#include "client/bytes.h"
#include "client/names.h"
#include "core/cell_map.h"
#include "core/codec.h"
#include "core/single_cell.h"
#include "executor/value_refusal.h"
#include "pg/column_codec.h"
#include "pg/family_map.h"
#include "pg/guard.h"

namespace hbase_fdw {
namespace {

constexpr const char* kMarkerValue = "x";  // as Phoenix's

CellWrite Removal(const std::string& family, std::string_view qualifier) {
  // Deleting only the newest version would uncover the one before.
  return {family, std::string(qualifier), "", std::nullopt, CellAction::kDeleteColumn};
}

bool IsNull(const ColumnMapping& column, const TupleTableSlot* slot) {
  return slot->tts_isnull[column.number - 1];
}

template <class F>
auto Storing(const TableMapping& table, const ColumnMapping& column, const TupleTableSlot* slot,
             F encode) {
  try {
    return encode(slot->tts_values[column.number - 1]);
  } catch (const Error& cause) {
    RefuseValue(table, column, slot, cause);
  }
}

}  // namespace

CellEncoder::CellEncoder(const TableMapping& table, const ColumnNumbers& columns) : table_(table) {
  if (table.HasCellsLayout()) {
    if (columns.size() == table.columns.size()) CheckCellsLayout();
    return;
  }
  if (table.families.empty()) {
    throw Error(sqlstate::kFdwOptionNameNotFound,
                fmt::format(R"(cannot write to foreign table "{}")", table.relation_name),
                "It maps no family, and HBase has no row without a cell.",
                R"(Set the option "family" on the table.)");
  }
  for (const ColumnMapping& column : table.columns) {
    if (!columns.contains(column.number)) continue;
    if (column.source == Source::kCell) AddCellColumn(column);
    if (column.source == Source::kMap) maps_.push_back(&column);
    if (column.source == Source::kTimestamp) timestamps_.push_back(&column);
    if (column.source == Source::kNewestTimestamp) timestamps_.insert(timestamps_.begin(), &column);
  }
}

void CellEncoder::RefuseTable(const std::string& detail, const std::string& hint) const {
  throw Error(sqlstate::kInvalidTableDefinition,
              fmt::format(R"(cannot write to foreign table "{}")", table_.relation_name), detail,
              hint);
}

void CellEncoder::CheckCellsLayout() const {
  const auto count = [&](Source source) {
    return std::ranges::count(table_.columns, source, &ColumnMapping::source);
  };
  if (table_.row_key.empty() || count(Source::kQualifier) == 0 ||
      (count(Source::kFamilyName) == 0 && table_.families.empty())) {
    RefuseTable("A cell needs a row key, a family and a qualifier.",
                R"(Add columns for them. The table option "family" can stand for one.)");
  }
  if (std::max({count(Source::kFamilyName), count(Source::kQualifier), count(Source::kCell),
                count(Source::kTimestamp)}) > 1) {
    RefuseTable(R"(Two of its columns have the same "source".)",
                "Write through a table that has only one of them.");
  }
}

void CellEncoder::AddCellColumn(const ColumnMapping& column) {
  Columns& sharers = cells_[{column.family, column.qualifier}];
  for (const ColumnMapping* other : sharers) {
    if (column.element && other->element && column.element != other->element) continue;
    RefuseTable(fmt::format(R"(Columns "{}" and "{}" are both stored in cell {}:{}.)", other->name,
                            column.name, column.family, Printable(column.qualifier)),
                R"(Give one of them another "qualifier", or write through a table without it.)");
  }
  sharers.push_back(&column);
}

CellEncoder::Cells CellEncoder::Encode(const TupleTableSlot* slot, bool replaces) const {
  Cells cells;
  if (table_.HasCellsLayout()) {
    cells.push_back(EncodeOneCell(slot));
    return cells;
  }
  cells.reserve(cells_.size() + 1);
  for (const auto& [address, columns] : cells_) AddCells(columns, slot, replaces, cells);
  for (const ColumnMapping* column : maps_) AddMap(*column, slot, {}, cells);
  AddMarker(cells);
  for (const ColumnMapping* column : timestamps_) SetTimestamps(*column, slot, cells);
  return cells;
}

CellEncoder::Cells CellEncoder::EncodeChanges(const TupleTableSlot* slot,
                                              const ColumnNumbers& changed,
                                              const StoredMaps& stored) const {
  const auto is_changed = [&](const ColumnMapping* column) {
    return changed.contains(column->number);
  };
  Cells cells;
  for (const auto& [address, columns] : cells_) {
    if (std::ranges::none_of(columns, is_changed)) continue;
    if (columns.front()->element) {
      throw Error(
          sqlstate::kFeatureNotSupported,
          fmt::format(R"(cannot update the cells of foreign table "{}")", table_.relation_name),
          "Its columns share a cell, which Phoenix allows only in immutable tables.",
          "Insert the whole row again.");
    }
    AddCells(columns, slot, true, cells);
  }
  for (const ColumnMapping* column : maps_) {
    if (is_changed(column)) AddMap(*column, slot, stored(*column), cells);
  }
  if (!cells.empty()) AddMarker(cells);
  for (const ColumnMapping* column : timestamps_) {
    if (is_changed(column)) SetTimestamps(*column, slot, cells);
  }
  return cells;
}

std::string CellEncoder::EncodeValue(const ColumnMapping& column,
                                     const TupleTableSlot* slot) const {
  return RequiredBytesOf(column, slot, "Each row of the table is one cell.");
}

void CellEncoder::AddMarker(Cells& cells) const {
  if (table_.marker_qualifier) {
    cells.push_back(ClaimMarker(table_));
  } else if (std::ranges::none_of(cells, &CellWrite::IsPut)) {
    cells.push_back({table_.families.front(), std::string(kEmptyRowMarker), ""});
  }
}

CellWrite CellEncoder::EncodeOneCell(const TupleTableSlot* slot) const {
  CellWrite cell{table_.families.empty() ? "" : table_.families.front(), "", ""};
  for (const ColumnMapping& column : table_.columns) {
    if (column.source == Source::kCell) cell.value = EncodeValue(column, slot);
    if (column.source == Source::kQualifier) cell.qualifier = EncodeValue(column, slot);
    if (column.source == Source::kTimestamp) cell.timestamp = TimestampOf(column, slot);
    if (column.source != Source::kFamilyName || (IsNull(column, slot) && !cell.family.empty())) {
      continue;
    }
    const std::string family = EncodeValue(column, slot);
    if (!cell.family.empty() && family != cell.family) {
      RefuseValue(table_, column, slot,
                  Error(sqlstate::kInvalidParameterValue, "the table does not show that family", "",
                        R"(Drop the table option "family", or write through another table.)"));
    }
    CheckFamilyName(family);
    cell.family = family;
  }
  return cell;
}

void CellEncoder::AddCells(const Columns& columns, const TupleTableSlot* slot, bool replaces,
                           Cells& cells) const {
  const ColumnMapping& first = *columns.front();
  if (!first.element) {
    if (std::optional<std::string> bytes = BytesOf(first, slot)) {
      cells.push_back({first.family, first.qualifier, std::move(*bytes)});
    } else if (replaces) {
      cells.push_back(Removal(first.family, first.qualifier));
    }
    return;
  }
  std::map<uint32_t, std::string> elements;
  uint32_t last = 0;
  for (const ColumnMapping* column : columns) {
    const uint32_t element = column->element.value_or(0);
    last = std::max(last, element);
    if (auto bytes = BytesOf(*column, slot)) elements.emplace(element, std::move(*bytes));
  }
  cells.push_back({first.family, first.qualifier, JoinSingleCell(elements, last)});
}

void CellEncoder::AddMap(const ColumnMapping& column, const TupleTableSlot* slot,
                         std::string_view stored, Cells& cells) const {
  const auto stored_entries = UnpackCellMap(stored);
  std::set<std::string_view> unchanged;
  const auto add_entries = [&](Datum object) {
    // A map also shows the cells of other columns, and a row that was read has both.
    const auto others = static_cast<std::ptrdiff_t>(cells.size());
    for (auto& [qualifier, bytes] : column.map->Encode(object)) {
      const std::pair<std::string_view, std::string_view> entry(qualifier, bytes);
      if (const auto old = std::ranges::lower_bound(stored_entries, entry);
          old != stored_entries.end() && *old == entry) {
        unchanged.insert(old->first);
        continue;
      }
      CellWrite cell{column.family, std::move(qualifier), std::move(bytes)};
      const auto same = std::find_if(cells.begin(), cells.begin() + others, [&](const auto& other) {
        return other.family == cell.family && other.qualifier == cell.qualifier;
      });
      if (same == cells.begin() + others) {
        cells.push_back(std::move(cell));
      } else if (!same->IsPut()) {
        *same = std::move(cell);
      } else if (same->value != cell.value) {
        throw Error(sqlstate::kInvalidParameterValue,
                    fmt::format("another column gives cell {}:{} another value", cell.family,
                                Printable(cell.qualifier)),
                    "", "Give the cell's value in one place.");
      }
    }
  };
  if (!IsNull(column, slot)) Storing(table_, column, slot, add_entries);
  DeleteOtherEntries(column, stored, unchanged, cells);
}

void CellEncoder::SetTimestamps(const ColumnMapping& column, const TupleTableSlot* slot,
                                Cells& cells) const {
  const std::optional<int64_t> timestamp = TimestampOf(column, slot);
  if (!timestamp) return;
  bool is_stored = false;
  for (CellWrite& cell : cells) {
    if (column.NamesCells() &&
        (cell.family != column.family || cell.qualifier != column.qualifier)) {
      continue;
    }
    cell.timestamp = timestamp;
    is_stored = true;
  }
  if (is_stored) return;
  RefuseValue(table_, column, slot,
              Error(sqlstate::kInvalidParameterValue, "its cell is not being written", "",
                    "Give the cell a value, or leave its timestamp NULL."));
}

std::optional<std::string> CellEncoder::BytesOf(const ColumnMapping& column,
                                                const TupleTableSlot* slot) const {
  if (IsNull(column, slot) && !column.if_missing) return std::nullopt;
  return RequiredBytesOf(column, slot, R"(A missing cell is read as the option "if_missing".)");
}

std::string CellEncoder::RequiredBytesOf(const ColumnMapping& column, const TupleTableSlot* slot,
                                         const char* why) const {
  if (!IsNull(column, slot)) {
    return Storing(table_, column, slot,
                   [&](Datum datum) { return EncodeColumn(column.codec, datum); });
  }
  if (std::optional<std::string> bytes = NullBytes(column.codec.stored)) return std::move(*bytes);
  throw Error(sqlstate::kNotNullViolation,
              fmt::format(R"(null value in column "{}" of foreign table "{}")", column.name,
                          table_.relation_name),
              why, "Give the column a value: its encoding has no bytes for NULL.");
}

std::optional<int64_t> CellEncoder::TimestampOf(const ColumnMapping& column,
                                                const TupleTableSlot* slot) const {
  if (IsNull(column, slot)) return std::nullopt;
  return Storing(table_, column, slot, [&](Datum datum) {
    const auto timestamp = ReadBigEndian<int64_t>(EncodeColumn(column.codec, datum));
    // To HBase the highest one means the server's time.
    if (timestamp >= 0 && timestamp != PG_INT64_MAX) return timestamp;
    throw Error(sqlstate::kDatetimeFieldOverflow, "HBase has no such timestamp", "",
                "Give a time since 1970, or NULL for the region server's.");
  });
}

void DeleteOtherEntries(const ColumnMapping& column, std::string_view stored,
                        const std::set<std::string_view>& kept, std::vector<CellWrite>& cells) {
  if (stored.empty()) return;
  std::set<std::string, std::less<>> written;
  for (const CellWrite& cell : cells) {
    if (cell.family == column.family) written.insert(cell.qualifier);
  }
  for (const auto& [qualifier, bytes] : UnpackCellMap(stored)) {
    if (!kept.contains(qualifier) && !written.contains(qualifier) &&
        column.map->Shows(qualifier, bytes)) {
      cells.push_back(Removal(column.family, qualifier));
    }
  }
}

CellWrite ClaimMarker(const TableMapping& table) {
  return {table.families.front(), table.marker_qualifier.value_or(std::string(kEmptyRowMarker)),
          kMarkerValue};
}

}  // namespace hbase_fdw
