// Turns a slot's values into cells. All of them must be extracted.
//
// These leave garbage in the current memory context.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "client/row_write.h"
#include "pg/table_mapping.h"

extern "C" {
#include <executor/tuptable.h>
}

namespace hbase_fdw {

class CellEncoder {
 public:
  using Cells = std::vector<CellWrite>;
  // What HBase has for a map column, as CellAddress.MAP gives it.
  using StoredMaps = std::function<std::string_view(const ColumnMapping&)>;

  // Throws if these columns cannot be written.
  CellEncoder(const TableMapping& table, const ColumnNumbers& columns);

  // A NULL leaves its cell as it is, unless `replaces`.
  [[nodiscard]] Cells Encode(const TupleTableSlot* slot, bool replaces) const;
  // Only these columns, of a row that exists. There may be nothing to write.
  [[nodiscard]] Cells EncodeChanges(const TupleTableSlot* slot, const ColumnNumbers& changed,
                                    const StoredMaps& stored) const;
  // Under the cells layout.
  [[nodiscard]] std::string EncodeValue(const ColumnMapping& column,
                                        const TupleTableSlot* slot) const;

 private:
  using Columns = std::vector<const ColumnMapping*>;

  void CheckCellsLayout() const;
  void AddCellColumn(const ColumnMapping& column);
  [[noreturn]] void RefuseTable(const std::string& detail, const std::string& hint) const;

  [[nodiscard]] CellWrite EncodeOneCell(const TupleTableSlot* slot) const;
  void AddCells(const Columns& columns, const TupleTableSlot* slot, bool replaces,
                Cells& cells) const;
  void AddMap(const ColumnMapping& column, const TupleTableSlot* slot, std::string_view stored,
              Cells& cells) const;
  void AddMarker(Cells& cells) const;
  void SetTimestamps(const ColumnMapping& column, const TupleTableSlot* slot, Cells& cells) const;
  [[nodiscard]] std::optional<std::string> BytesOf(const ColumnMapping& column,
                                                   const TupleTableSlot* slot) const;
  [[nodiscard]] std::string RequiredBytesOf(const ColumnMapping& column, const TupleTableSlot* slot,
                                            const char* why) const;
  [[nodiscard]] std::optional<int64_t> TimestampOf(const ColumnMapping& column,
                                                   const TupleTableSlot* slot) const;

  const TableMapping& table_;
  // By family and qualifier. Several columns share a cell only as its elements.
  std::map<std::pair<std::string, std::string>, Columns> cells_;
  Columns maps_;
  Columns timestamps_;  // those of the whole row come first
};

// Adds a delete for each entry of a stored map that is neither among `cells` nor `kept`. A cell
// that the column does not show is left alone.
void DeleteOtherEntries(const ColumnMapping& column, std::string_view stored,
                        const std::set<std::string_view>& kept, std::vector<CellWrite>& cells);

// The cell by which a row is known to have been created. Unlike an empty one, it can be tested for.
CellWrite ClaimMarker(const TableMapping& table);

}  // namespace hbase_fdw
