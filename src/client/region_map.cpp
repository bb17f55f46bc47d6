#include "client/region_map.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <set>
#include <utility>

#include "client/bytes.h"
#include "client/call_error.h"

namespace hbase_fdw {
namespace {

std::string_view StartOf(const Region& region) { return region.keys.start; }

CallError Inconsistent(const std::string& table, std::string_view key) {
  return {Remedy::kRelocate,
          Error(sqlstate::kFdwError,
                fmt::format("the regions of HBase table \"{}\" have a hole or an overlap", table),
                fmt::format("It is at row key \"{}\".", Printable(key)),
                "If this lasts, have an operator look at the master's HBCK report.")};
}

}  // namespace

RegionMap::RegionMap(const std::string& table, std::vector<Region> regions)
    : regions_(std::move(regions)) {
  std::ranges::sort(regions_, {}, StartOf);
  std::set<Address> servers;
  std::string_view next_start;
  bool reached_end = false;
  for (const Region& region : regions_) {
    if (reached_end || region.keys.start != next_start || region.keys.IsEmpty()) {
      throw Inconsistent(table, region.keys.start);
    }
    next_start = region.keys.stop;
    reached_end = next_start.empty();
    if (region.server) servers.insert(*region.server);
  }
  if (!reached_end) throw Inconsistent(table, next_start);
  server_count_ = servers.size();
}

const Region& RegionMap::Holding(std::string_view key) const {
  return *std::prev(std::ranges::upper_bound(regions_, key, {}, StartOf));
}

const RegionCuts& RegionMap::CutsOf(const Region& region) const {
  static const RegionCuts kUnknown;
  const auto known = cuts_.find(&region);
  return known != cuts_.end() ? known->second : kUnknown;
}

const Region& RegionMap::Below(std::string_view stop) const {
  if (stop.empty()) return regions_.back();
  return *std::prev(std::ranges::lower_bound(regions_, stop, {}, StartOf));
}

}  // namespace hbase_fdw
