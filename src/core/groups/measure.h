// What groups are ranked by.
#pragma once

#include <cstdint>

namespace hbase_fdw {

// A count of distinct values, or else a state's count, its value, or the one over the other.
enum class Measure : uint8_t { kDistinctCount, kCount, kValue, kMean };

}  // namespace hbase_fdw
