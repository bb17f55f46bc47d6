// What the scheduler asks of one call, and what it gets.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "client/row_page.h"
#include "plan.pb.h"

namespace hbase_fdw {

// What a page leaves unread is sent again, so requests are kept small.
inline constexpr size_t kMaxRangesPerCall = 1000;
inline constexpr size_t kMaxRangeBytesPerCall = 256U << 10U;

struct PageOrder {
  bool use_endpoint = false;
  uint32_t rows = 0;
  uint32_t bytes = 0;
  std::chrono::milliseconds time_waited{};  // since its first attempt failed
  bool is_long_read = false;                // an earlier page did not reach the end of these ranges
  // In the row that starts the first range. Without the Endpoint, that is the only row asked for.
  std::optional<plan::CellPosition> resume_after;
  std::optional<OpenScanner> scanner;  // that the page before left there
};

struct PageReply {
  plan::Page page;  // its status is OK or UNSUPPORTED
  std::optional<OpenScanner> scanner;
};

}  // namespace hbase_fdw
