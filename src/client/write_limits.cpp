#include "client/write_limits.h"

#include <fmt/format.h>

#include "client/bytes.h"
#include "client/error.h"
#include "client/row_page.h"

namespace hbase_fdw {
namespace {

// HBase's defaults. A request's 256 MB must also hold the call's own fields.
constexpr size_t kMaxCellBytes = 10U << 20U;
constexpr size_t kMaxRowBytes = 255U << 20U;
constexpr size_t kCellOverheadBytes = 24;

size_t CellBytes(const RowWrite& row, const CellWrite& cell) {
  return kCellOverheadBytes + row.key.size() + cell.family.size() + cell.qualifier.size() +
         cell.value.size();
}

}  // namespace

size_t RowBytes(const RowWrite& row) {
  size_t bytes = 0;
  for (const CellWrite& cell : row.cells) bytes += CellBytes(row, cell);
  return bytes;
}

void CheckLimits(const std::string& table, const RowWrite& row) {
  const auto refuse = [&](SqlState state, const std::string& detail, const char* hint) {
    return Error(
        state,
        fmt::format(R"(cannot write row "{}" to HBase table "{}")", Printable(row.key, 60), table),
        detail, hint);
  };
  if (row.key.empty()) {
    throw refuse(sqlstate::kInvalidParameterValue, "HBase does not allow an empty row key.",
                 "Give the key's columns a value, or add literal text to the option \"row_key\".");
  }
  if (row.key.size() > kMaxRowKeyBytes) {
    throw refuse(sqlstate::kProgramLimitExceeded,
                 fmt::format("Its row key has {} bytes, and HBase allows {}.", row.key.size(),
                             kMaxRowKeyBytes),
                 "Keep long values in cells, and make the key of shorter ones.");
  }
  if (row.condition && row.condition->cells.size() > kMaxExpectedCells) {
    throw refuse(sqlstate::kProgramLimitExceeded,
                 fmt::format("The change depends on {} of its cells, and may on {}.",
                             row.condition->cells.size(), kMaxExpectedCells),
                 "Change the cells through columns of their own, or through layout 'cells'.");
  }
  for (const CellWrite& cell : row.cells) {
    if (cell.timestamp && (*cell.timestamp < 0 || *cell.timestamp == kLatestTimestamp)) {
      throw refuse(sqlstate::kInvalidParameterValue,
                   fmt::format("Its cell \"{}:{}\" has the timestamp {}, and HBase allows 0 to {}.",
                               Printable(cell.family), Printable(cell.qualifier), *cell.timestamp,
                               kLatestTimestamp - 1),
                   "Give a time from 1970 on, or NULL for the server's clock.");
    }
    if (CellBytes(row, cell) <= kMaxCellBytes) continue;
    throw refuse(sqlstate::kProgramLimitExceeded,
                 fmt::format("Its cell \"{}:{}\" takes {} bytes with its key, and HBase allows {}.",
                             Printable(cell.family), Printable(cell.qualifier),
                             CellBytes(row, cell), kMaxCellBytes),
                 "Spread the value over several cells or rows.");
  }
  if (RowBytes(row) > kMaxRowBytes) {
    throw refuse(sqlstate::kProgramLimitExceeded,
                 fmt::format("Its cells take {} bytes, and one request to HBase holds {}.",
                             RowBytes(row), kMaxRowBytes),
                 "Write its columns in several statements.");
  }
}

}  // namespace hbase_fdw
