// Sets of byte strings, as ascending, disjoint ranges.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "client/key_range.h"

namespace hbase_fdw {

using RangeSet = std::vector<KeyRange>;

inline RangeSet Everything() { return {KeyRange{}}; }

inline KeyRange Only(std::string_view bytes) { return {std::string(bytes), KeyAfter(bytes)}; }

KeyRange StartingWith(std::string_view prefix);

inline bool StopsFirst(const KeyRange& range, const KeyRange& other) {
  return !range.stop.empty() && (other.stop.empty() || range.stop < other.stop);
}

// It may be empty.
inline KeyRange Overlap(const KeyRange& a, const KeyRange& b) {
  return {std::max(a.start, b.start), StopsFirst(a, b) ? a.stop : b.stop};
}

// Sorts any ranges, drops the empty ones and merges those that overlap. Ranges that only touch
// stay apart, so that single keys remain single keys.
RangeSet Union(std::vector<KeyRange> ranges);

RangeSet Intersection(const RangeSet& left, const RangeSet& right);

RangeSet Difference(const RangeSet& kept, const RangeSet& removed);

// One range that covers a set which is not empty.
inline RangeSet Hull(const RangeSet& ranges) {
  return {{ranges.front().start, ranges.back().stop}};
}

}  // namespace hbase_fdw
