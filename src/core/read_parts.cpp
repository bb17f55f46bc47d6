#include "core/read_parts.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <utility>

#include "core/range_set.h"

namespace hbase_fdw {

ReadParts::ReadParts(std::shared_ptr<const RegionMap> map, const RangeQueue& ranges, Limits limits)
    : map_(std::move(map)),
      reversed_(ranges.reversed()),
      calls_per_server_(limits.calls_per_server) {
  std::vector<Share> shares;
  const size_t count = ranges.ranges().size();
  for (size_t i = 0; i < count; ++i) {
    const KeyRange& range = ranges.ranges()[reversed_ ? count - 1 - i : i];
    if (range.IsSingleKey()) continue;
    for (const Region* region = &map_->Holding(range.start);; ++region) {
      const KeyRange& keys = region->keys;
      const KeyRange span = Overlap(range, keys);
      if (shares.empty() || shares.back().region != region) {
        shares.push_back({region, span, span == keys});
      }
      shares.back().span.stop = span.stop;
      if (shares.size() >= limits.calls) return;
      if (!StopsFirst(keys, range)) break;
    }
  }
  std::map<std::optional<Address>, size_t> busy_regions;
  for (const Share& share : shares) ++busy_regions[share.region->server];
  if (!shares.empty()) max_parts_ = (limits.calls + shares.size() - 1) / shares.size();
  for (Share& share : shares) {
    share.busy_regions = busy_regions[share.region->server];
    if (share.busy_regions < calls_per_server_) shares_.push_back(std::move(share));
  }
}

std::vector<const Region*> ReadParts::RegionsToAsk(bool is_long) const {
  std::vector<const Region*> regions;
  for (const Share& share : shares_) {
    if (is_long || share.is_whole || !CutsIn(share).empty()) regions.push_back(share.region);
  }
  return regions;
}

void ReadParts::Choose() {
  cuts_.clear();
  for (const Share& share : shares_) {
    const std::span<const std::string> cuts = CutsIn(share);
    const size_t cores = std::min(calls_per_server_, map_->CutsOf(*share.region).processors);
    const size_t pieces = cuts.size() + 1;
    const size_t parts =
        std::min({(cores + share.busy_regions - 1) / share.busy_regions, pieces, max_parts_});
    for (size_t part = 1; part < parts; ++part) {
      cuts_.push_back(cuts[((part * pieces + parts / 2) / parts) - 1]);
    }
  }
}

std::optional<std::string_view> ReadParts::NextCut(const KeyRange& range) const {
  if (!reversed_) {
    const auto cut = std::ranges::upper_bound(cuts_, range.start);
    return cut == cuts_.end() ? std::nullopt : std::optional<std::string_view>(*cut);
  }
  const auto above = range.stop.empty() ? cuts_.end() : std::ranges::lower_bound(cuts_, range.stop);
  return above == cuts_.begin() ? std::nullopt : std::optional<std::string_view>(*std::prev(above));
}

std::span<const std::string> ReadParts::CutsIn(const Share& share) const {
  const std::vector<std::string>& keys = map_->CutsOf(*share.region).keys;
  const KeyRange& span = share.span;
  const std::span inside(
      std::ranges::upper_bound(keys, span.start),
      span.stop.empty() ? keys.end() : std::ranges::lower_bound(keys, span.stop));
  // The shortest range may happen to hold one.
  return share.is_whole || inside.size() > 1 ? inside : inside.first(0);
}

}  // namespace hbase_fdw
