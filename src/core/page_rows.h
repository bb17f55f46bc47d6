// The undecoded rows of a page, checked against the plan that asked for them.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "core/vector.h"
#include "plan.pb.h"

namespace hbase_fdw {

// Views the message, which must outlive it.
class PageRows {
 public:
  PageRows() = default;
  PageRows(const plan::Rows& rows, size_t cells_per_row);

  [[nodiscard]] size_t size() const { return handed_back_.size(); }

  [[nodiscard]] bool IsHandedBack(size_t row) const { return handed_back_[row] != 0; }
  [[nodiscard]] std::string_view Key(size_t row) const { return keys_[row].value_or(""); }
  [[nodiscard]] std::optional<std::string_view> Cell(size_t row, size_t cell) const {
    return cells_[cell][row];
  }

 private:
  std::string_view handed_back_;
  StringsReader keys_;
  std::vector<StringsReader> cells_;
};

}  // namespace hbase_fdw
