// Fetches rows by key, undecoded, for a write that depends on what is there.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/page_rows.h"
#include "executor/row_fields.h"
#include "executor/table_writes.h"

namespace hbase_fdw {

// A row as it was read: the bytes at each of a mapping's cells.
struct StoredRow {
  std::string key;
  std::vector<std::optional<std::string>> cells;

  static StoredRow Of(const PageRows& rows, size_t row, size_t cell_count);

  bool operator==(const StoredRow&) const = default;
  [[nodiscard]] std::string Serialize() const;
  static StoredRow Parse(std::string_view bytes);

  [[nodiscard]] std::string_view BytesOrEmpty(size_t cell) const {
    const std::optional<std::string>& bytes = cells.at(cell);
    return bytes ? std::string_view(*bytes) : std::string_view();
  }
};

// Those that exist, by key.
std::map<std::string, StoredRow> FetchRows(const WriteTarget& target, const RowFields& fields,
                                           const std::set<std::string>& keys);

}  // namespace hbase_fdw
