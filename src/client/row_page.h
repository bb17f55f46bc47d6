// Rows, as a scan or a batch of look-ups returns them.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "client/address.h"

namespace hbase_fdw {

// In a Put, it asks the server to stamp the cell.
inline constexpr int64_t kLatestTimestamp = std::numeric_limits<int64_t>::max();

using ColumnName = std::pair<std::string_view, std::string_view>;  // family and qualifier

struct Cell {
  std::string_view row;
  std::string_view family;
  std::string_view qualifier;
  std::string_view value;
  int64_t timestamp = kLatestTimestamp;  // milliseconds since 1970, by convention

  [[nodiscard]] ColumnName Column() const { return {family, qualifier}; }
};

// A place among the cells of a row, which are in order of column, and then newest first.
struct CellPlace {
  std::string family;
  std::string qualifier;
  int64_t timestamp = 0;

  [[nodiscard]] bool IsBefore(const ColumnName& column, int64_t version) const {
    const ColumnName own(family, qualifier);
    return own == column ? timestamp > version : own < column;
  }
};

// Spares a server from keeping a scanner, and its files, until the lease ends.
class ScannerCloser {
 public:
  explicit ScannerCloser(std::function<void()> close) : close_(std::move(close)) {}
  ScannerCloser(const ScannerCloser&) = delete;
  ScannerCloser& operator=(const ScannerCloser&) = delete;
  ~ScannerCloser() { Close(); }

  void Close() {
    if (close_) std::exchange(close_, nullptr)();
  }
  void Dismiss() { close_ = nullptr; }

 private:
  std::function<void()> close_;
};

// A scanner that waits for the next call. It must not outlive its transport.
struct OpenScanner {
  Address server;
  uint64_t id = 0;
  uint64_t next_call_sequence = 0;
  std::shared_ptr<ScannerCloser> closer;
};

struct RowPage {
  std::vector<Cell> cells;                                  // row after row, in the order read
  std::vector<std::unique_ptr<const std::string>> buffers;  // what the cells point into
  std::optional<std::string> last_key;  // how far the reading got, if not to the end
  bool ends_within_row = false;         // that row may have more after the last cell
  std::optional<OpenScanner> scanner;   // which would read them
  std::optional<uint64_t> rows_examined;
};

}  // namespace hbase_fdw
