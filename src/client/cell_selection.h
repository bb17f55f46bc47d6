// Which cells a scan or a look-up asks for.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "client/filter.h"
#include "client/row_page.h"

namespace hbase_fdw {

// A row with no selected cell is not returned.
struct CellSelection {
  // Each family with its qualifiers, or with none for all of them. Empty for all families.
  std::map<std::string, std::vector<std::string>> columns;
  uint32_t versions = 1;
  int64_t min_timestamp = 0;
  int64_t max_timestamp = kLatestTimestamp;  // inclusive
  std::optional<Filter> filter;

  // It sees only the cells that the filter so far lets through.
  void AddFilter(Filter next) {
    filter = filter ? filters::AllOf({std::move(*filter), std::move(next)}) : std::move(next);
  }

  // As HBase takes it: neither negative nor inverted, and without its end. Nothing for all times.
  [[nodiscard]] std::optional<std::pair<int64_t, int64_t>> TimeRange() const {
    if (min_timestamp <= 0 && max_timestamp == kLatestTimestamp) return std::nullopt;
    const int64_t end = std::clamp<int64_t>(max_timestamp, -1, kLatestTimestamp - 1) + 1;
    return std::pair(std::clamp<int64_t>(min_timestamp, 0, end), end);
  }
};

}  // namespace hbase_fdw
