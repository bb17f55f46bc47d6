// Finds the entries of an index that a plan's conditions can accept.
//
// The entries' bytes are a stored format, which the coprocessor's package `index` writes.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "core/range_set.h"
#include "plan.pb.h"

namespace hbase_fdw {

// For some leading columns of the index, their places in Mapping.columns if the plan has them.
using IndexColumnPlaces = std::vector<std::optional<size_t>>;

// Every row that passes, or whose indexed columns do not decode, has an entry in these. Nothing if
// the conditions do not limit the first column.
std::optional<RangeSet> EntryRangesFor(const IndexColumnPlaces& columns, const plan::Plan& plan);

}  // namespace hbase_fdw
