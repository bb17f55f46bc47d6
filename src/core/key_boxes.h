// The boxes of a row key. For its fields, see row_key_salts.h.
#pragma once

#include <functional>
#include <vector>

#include "core/box_finder.h"
#include "core/row_key.h"
#include "plan.pb.h"

namespace hbase_fdw {

// A salt is limited to one value where it can be computed, and otherwise not at all.
std::vector<Box> BoxesFor(const RowKeyLayout& layout, const plan::Mapping& mapping,
                          const Conjunction& conditions);

// The boxes that there would be if `key`, of one piece, were read by the plan's chosen columns.
std::vector<Box> BoxesAsWholeKey(const RowKeyLayout& key, const plan::Plan& plan,
                                 const std::function<bool(const plan::Column&)>& is_chosen);

}  // namespace hbase_fdw
