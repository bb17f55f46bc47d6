// A stretch of row keys.
#pragma once

#include <string>
#include <string_view>

#include "client/bytes.h"

namespace hbase_fdw {

// From `start`, inclusive, to `stop`, exclusive. An empty `stop` is the end of the table. Either
// may be longer than a row key can be.
struct KeyRange {
  std::string start;
  std::string stop;

  [[nodiscard]] bool IsEmpty() const { return !stop.empty() && start >= stop; }
  [[nodiscard]] bool Contains(std::string_view key) const {
    return key >= start && (stop.empty() || key < stop);
  }
  [[nodiscard]] bool IsSingleKey() const {
    return stop.size() == start.size() + 1 && stop.back() == '\0' && stop.starts_with(start);
  }
  bool operator==(const KeyRange&) const = default;
};

inline std::string KeyAfter(std::string_view key) { return std::string(key) + '\0'; }

// An end of a range as HBase takes it: no longer than a row key, and open if `row` is empty.
struct KeyBound {
  std::string_view row;
  bool inclusive;
};

inline KeyBound LowBound(const KeyRange& range) {
  const std::string_view start = range.start;
  return {start.substr(0, kMaxRowKeyBytes), start.size() <= kMaxRowKeyBytes};
}

inline KeyBound HighBound(const KeyRange& range) {
  const std::string_view stop = range.stop;
  if (stop.size() > kMaxRowKeyBytes) return {stop.substr(0, kMaxRowKeyBytes), true};
  // Only in this form does HBase recognize a single key, and use its Bloom filters.
  if (stop.size() > 1 && stop.back() == '\0') return {stop.substr(0, stop.size() - 1), true};
  return {stop, false};
}

}  // namespace hbase_fdw
