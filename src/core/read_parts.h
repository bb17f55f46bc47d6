// Where to cut a read's regions, so that a server with few of them still uses all its cores.
//
// Each further part costs a call and sends its groups again, so there are only as many as would
// keep the cores busy. The same read has the same parts for as long as the regions' files last.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "client/region_map.h"
#include "core/range_queue.h"

namespace hbase_fdw {

class ReadParts {
 public:
  struct Limits {
    size_t calls_per_server;
    size_t calls;
  };

  ReadParts(std::shared_ptr<const RegionMap> map, const RangeQueue& ranges, Limits limits);

  // The regions whose cuts are worth a round trip. Until a read has proved to be long, those are
  // only the ones that it covers whole, or in which the last known cuts show it to be.
  [[nodiscard]] std::vector<const Region*> RegionsToAsk(bool is_long) const;
  // By the cuts that the map has now.
  void Choose();

  // The first cut that a reading of this range meets, in it or beyond.
  [[nodiscard]] std::optional<std::string_view> NextCut(const KeyRange& range) const;

  [[nodiscard]] const RegionMap& map() const { return *map_; }

 private:
  // What the read has of one region.
  struct Share {
    const Region* region;
    KeyRange span;
    bool is_whole;
    size_t busy_regions = 0;  // on its server
  };

  [[nodiscard]] std::span<const std::string> CutsIn(const Share& share) const;

  std::shared_ptr<const RegionMap> map_;
  bool reversed_;
  size_t calls_per_server_;
  size_t max_parts_ = 1;       // of each share
  std::vector<Share> shares_;  // in key order; only on servers with room for more calls
  std::vector<std::string> cuts_;
};

}  // namespace hbase_fdw
