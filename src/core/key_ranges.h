// Finds the row keys that a plan's conditions can accept.
#pragma once

#include "core/range_set.h"
#include "core/row_key.h"
#include "plan.pb.h"

namespace hbase_fdw {

// A superset: the conditions must still be run on the rows that are read.
RangeSet KeyRangesFor(const RowKeyLayout& layout, const plan::Plan& plan);

}  // namespace hbase_fdw
