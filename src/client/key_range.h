// A stretch of row keys.
#pragma once

#include <string>
#include <string_view>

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

}  // namespace hbase_fdw
