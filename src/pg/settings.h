// The hbase_fdw.* configuration parameters.
#pragma once

namespace hbase_fdw::settings {

enum Pushdown : int { kPushdownOff, kPushdownOn, kPushdownRequire };

extern int pushdown;
extern bool file_reader;
extern int max_parallel_calls;
extern int page_bytes;
extern int page_milliseconds;

void Define() noexcept;

}  // namespace hbase_fdw::settings
