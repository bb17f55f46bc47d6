// Asks regions where they can be cut into parts of about one size.
#pragma once

#include <span>

#include "client/region_map.h"
#include "client/transport.h"

namespace hbase_fdw {

// Asks those of the map's regions that have not answered lately, all at once, and notes the answers
// in the map. Cuts are only a hint: a region that fails, or is slow, is taken to have none.
void LearnCuts(Transport& transport, const RegionMap& map, std::span<const Region* const> regions);

}  // namespace hbase_fdw
