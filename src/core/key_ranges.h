// Finds the row keys that a plan's conditions can accept.
#pragma once

#include "core/box_finder.h"
#include "core/range_set.h"
#include "core/row_key.h"
#include "plan.pb.h"

namespace hbase_fdw {

// A superset: the conditions must still be run on the rows that are read.
RangeSet KeyRangesFor(const RowKeyLayout& layout, const plan::Plan& plan);

// Whether conditions on a column of this type narrow the ranges, if it shows the whole key.
bool NarrowsWholeKey(const StoredType& stored);

// Fills in the plan's piece_ranges, for the parts that come too late in the key for KeyRangesFor.
void AddPieceRanges(const RowKeyLayout& layout, plan::Plan& plan);

// The same for a key of so many pieces, with a field in each box for each, from `first` on.
void DescribePieceRanges(const std::vector<Box>& boxes, size_t first, size_t pieces,
                         plan::Plan& plan);

// Every key whose first pieces are these.
RangeSet KeysStartingWith(const KeyPrefix& prefix);

}  // namespace hbase_fdw
