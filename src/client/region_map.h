// Which region, and so which server, holds a row key.
//
// Regions split and move without notice, so any answer may be stale. A region's name fixes its
// keys, though: a stale map leads to a refused call, never to a short answer.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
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

 private:
  std::vector<Region> regions_;
  size_t server_count_ = 0;
};

}  // namespace hbase_fdw
