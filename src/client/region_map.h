// Which region, and so which server, holds a row key.
//
// Regions split and move without notice, so any answer may be stale. A region's name fixes its
// keys, though: a stale map leads to a refused call, never to a short answer.
#pragma once

#include <chrono>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "client/address.h"
#include "client/key_range.h"

namespace hbase_fdw {

struct Region {
  std::string table;
  std::string name;
  KeyRange keys;
  std::optional<Address> server;  // none until the region has first opened
};

// Ascending keys inside a region, which divide it into parts of about one size.
struct RegionCuts {
  std::vector<std::string> keys;
  size_t processors = 0;  // of its server
  std::chrono::steady_clock::time_point expiry;
};

class RegionMap {
 public:
  // Throws a CallError unless the regions hold every key exactly once.
  RegionMap(const std::string& table, std::vector<Region> regions);

  // In key order.
  [[nodiscard]] const std::vector<Region>& regions() const { return regions_; }
  [[nodiscard]] size_t server_count() const { return server_count_; }

  [[nodiscard]] const Region& Holding(std::string_view key) const;
  // The region of the keys just below `stop`. An empty `stop` is the end of the table.
  [[nodiscard]] const Region& Below(std::string_view stop) const;

  // What a region last said, if anything. It is only a hint, which any holder of the map may renew.
  [[nodiscard]] const RegionCuts& CutsOf(const Region& region) const;
  void NoteCuts(const Region& region, RegionCuts cuts) const { cuts_[&region] = std::move(cuts); }

 private:
  std::vector<Region> regions_;
  size_t server_count_ = 0;
  mutable std::map<const Region*, RegionCuts> cuts_;
};

}  // namespace hbase_fdw
