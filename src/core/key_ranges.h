// Finds the row keys that a plan's conditions can accept.
#pragma once

#include <array>

#include "core/range_set.h"
#include "core/row_key.h"
#include "plan.pb.h"

namespace hbase_fdw {

// A superset: the conditions must still be run on the rows that are read.
RangeSet KeyRangesFor(const RowKeyLayout& layout, const plan::Plan& plan);

// Fills in the plan's piece_ranges, for the parts that come too late in the key for KeyRangesFor.
void AddPieceRanges(const RowKeyLayout& layout, plan::Plan& plan);

// The keys whose signed number at `piece` is negative, and then the others. Within each set the
// keys are in that number's order. A condition of the plan must equate each earlier part with a
// constant.
std::array<RangeSet, 2> KeysBySign(const RowKeyLayout& layout, const plan::Plan& plan,
                                   size_t piece);

}  // namespace hbase_fdw
