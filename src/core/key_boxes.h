// Turns conditions into a union of boxes, each of which limits every field of the key to a set of
// bytes. The union holds every row that passes.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "core/range_set.h"
#include "core/row_key.h"
#include "plan.pb.h"

namespace hbase_fdw {

// Past this, fewer conditions are used, and the ranges are wider. A plain list is never cut short.
inline constexpr size_t kMaxCrossedRanges = 200'000;

using Box = std::vector<RangeSet>;  // a set for each field; see row_key_salts.h
using Conjunction = google::protobuf::RepeatedPtrField<plan::Expression>;

// A salt is limited to one value where it can be computed, and otherwise not at all.
std::vector<Box> BoxesFor(const RowKeyLayout& layout, const plan::Mapping& mapping,
                          const Conjunction& conditions);

// The boxes that there would be if `key`, of one piece, were read by the plan's chosen columns.
std::vector<Box> BoxesAsWholeKey(const RowKeyLayout& key, const plan::Plan& plan,
                                 const std::function<bool(const plan::Column&)>& is_chosen);

bool ListsValues(const RangeSet& field);

}  // namespace hbase_fdw
