#include "core/range_set.h"

#include <algorithm>

namespace hbase_fdw {

KeyRange StartingWith(std::string_view prefix) {
  std::string stop(prefix.substr(0, prefix.find_last_not_of('\xFF') + 1));
  if (!stop.empty()) stop.back() = static_cast<char>(static_cast<unsigned char>(stop.back()) + 1);
  return {std::string(prefix), std::move(stop)};
}

RangeSet Union(std::vector<KeyRange> ranges) {
  std::erase_if(ranges, [](const KeyRange& range) { return range.IsEmpty(); });
  std::ranges::sort(ranges, {}, &KeyRange::start);
  RangeSet merged;
  for (KeyRange& range : ranges) {
    if (merged.empty() || !merged.back().Contains(range.start)) {
      merged.push_back(std::move(range));
    } else if (StopsFirst(merged.back(), range)) {
      merged.back().stop = std::move(range.stop);
    }
  }
  return merged;
}

RangeSet Intersection(const RangeSet& left, const RangeSet& right) {
  RangeSet common;
  for (auto a = left.begin(), b = right.begin(); a != left.end() && b != right.end();) {
    KeyRange overlap = Overlap(*a, *b);
    if (!overlap.IsEmpty()) common.push_back(std::move(overlap));
    ++(StopsFirst(*a, *b) ? a : b);
  }
  return common;
}

RangeSet Difference(const RangeSet& kept, const RangeSet& removed) {
  RangeSet others;
  std::string start;
  for (const KeyRange& range : removed) {
    if (start < range.start) others.push_back({start, range.start});
    start = range.stop;
  }
  if (removed.empty() || !start.empty()) others.push_back({start, ""});
  return Intersection(kept, others);
}

}  // namespace hbase_fdw
