// Finds the rows of OpenTSDB's table that a plan's conditions can accept.
//
// A time window is one range for each salt bucket and metric. Whatever is not listed, because it
// has no name or there are too many, stays in the ranges whole, and regions seek through it.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "core/opentsdb/series_key.h"
#include "core/range_set.h"
#include "plan.pb.h"

namespace hbase_fdw {

// Gives the uids of all metrics, ascending, or none if there are more than so many.
using MetricLister = std::function<std::vector<uint64_t>(size_t most)>;

// With `seeks`, it also gives the plan the row key and the piece ranges to seek by.
RangeSet SeriesRangesFor(const SeriesLayout& layout, plan::Plan& plan, bool seeks,
                         const MetricLister& list_metrics);

}  // namespace hbase_fdw
