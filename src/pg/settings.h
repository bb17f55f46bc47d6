// The hbase_fdw.* configuration parameters.
#pragma once

#include <cstdint>
#include <optional>

namespace hbase_fdw::settings {

enum Pushdown : int { kPushdownOff, kPushdownOn, kPushdownRequire };

extern int pushdown;
extern bool file_reader;
extern bool column_cache;
extern int max_parallel_calls;
extern int page_bytes;
extern int page_milliseconds;

// Cells are read up to and including this timestamp. Nothing if the setting is empty.
extern std::optional<int64_t> as_of;

void Define() noexcept;

}  // namespace hbase_fdw::settings
