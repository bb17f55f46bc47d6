// The distance between Java's epoch, 1970, and PostgreSQL's, 2000.
#pragma once

#include <cstdint>
#include <limits>

#include "core/value.h"

namespace hbase_fdw {

inline constexpr int64_t kMillisPerDay = 86'400'000;
inline constexpr int64_t kDaysFrom1970To2000 = 10'957;
inline constexpr int64_t kMillisFrom1970To2000 = kDaysFrom1970To2000 * kMillisPerDay;

// For a positive divisor.
constexpr int64_t FloorDivide(int64_t dividend, int64_t divisor) {
  return dividend / divisor - (dividend % divisor < 0 ? 1 : 0);
}

// Of a date or a timestamp.
constexpr bool IsInfinite(Kind kind, int64_t value) {
  const int64_t largest = kind == plan::Type::DATE ? std::numeric_limits<int32_t>::max()
                                                   : std::numeric_limits<int64_t>::max();
  return value == largest || value == -largest - 1;
}

}  // namespace hbase_fdw
