#include "executor/cell_times.h"

#include <fmt/format.h>

#include <chrono>

#include "client/bytes.h"
#include "client/error.h"

namespace hbase_fdw {
namespace {

// HBase's master tolerates half as much between its servers.
constexpr int64_t kMaxSkewMilliseconds = 60'000;

int64_t Now() {
  const auto since_1970 = std::chrono::system_clock::now().time_since_epoch();
  return std::chrono::duration_cast<std::chrono::milliseconds>(since_1970).count();
}

}  // namespace

int64_t TimestampIn(std::string_view bytes) {
  return bytes.size() == sizeof(int64_t) ? ReadBigEndian<int64_t>(bytes) : -1;
}

void Outrank(const TableMapping& table, int64_t stored, CellWrite& write) {
  const auto refuse = [&](const char* detail, const char* hint) {
    return Error(sqlstate::kObjectNotInPrerequisiteState,
                 fmt::format(R"(cannot change a row of foreign table "{}")", table.relation_name),
                 fmt::format(R"(A cell in family "{}" {})", Printable(write.family), detail), hint);
  };
  if (write.timestamp) {
    if (*write.timestamp >= stored) return;
    throw refuse("is newer than the timestamp given, and would hide the change.",
                 "Give a later timestamp, or none.");
  }
  const int64_t now = Now();
  if (stored <= now) return;
  if (!write.IsPut() && stored > now + kMaxSkewMilliseconds) {
    throw refuse("is stamped in the future. Deleting it would hide all writes until then.",
                 "To do so anyway, delete the cell through a table with layout 'cells'.");
  }
  // Of two writes with one timestamp, the later wins.
  write.timestamp = stored;
}

}  // namespace hbase_fdw
