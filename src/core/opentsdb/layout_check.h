// Tests OpenTSDB's settings against a sample of its keys, and against its table of names.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>

#include "client/cluster.h"
#include "client/error.h"
#include "core/opentsdb/series_key.h"

namespace hbase_fdw {

// Nothing if they fit. The hint gives the settings that would.
std::optional<Error> CheckSeriesLayout(const std::shared_ptr<Cluster>& cluster,
                                       const std::string& table, const std::string& family,
                                       const SeriesLayout& layout, size_t sample_rows);

}  // namespace hbase_fdw
