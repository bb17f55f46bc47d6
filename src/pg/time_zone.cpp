#include "pg/time_zone.h"

#include <map>

#include "core/calendar.h"
#include "pg/postgres.h"

extern "C" {
#include <pgtime.h>
}

namespace hbase_fdw {
namespace {

// Regions hand back the rows outside these years, 1800 to 2200, in seconds since 1970.
constexpr pg_time_t kFirstTime = -5'364'662'400;
constexpr pg_time_t kLastTime = 7'258'118'400;
constexpr int64_t kEpochShift = kMillisFrom1970To2000 / 1000;

plan::TimeZone Describe(const pg_tz* zone) {
  plan::TimeZone table;
  pg_time_t time = kFirstTime;
  while (time < kLastTime) {
    long offset = 0;
    long next_offset = 0;
    int is_dst = 0;
    int next_is_dst = 0;
    pg_time_t boundary = 0;
    const int found =
        pg_next_dst_boundary(&time, &offset, &is_dst, &boundary, &next_offset, &next_is_dst, zone);
    if (found < 0) break;
    table.add_boundaries(time - kEpochShift);
    table.add_offsets(static_cast<int32_t>(offset));
    time = found == 0 ? kLastTime : boundary;
  }
  table.add_boundaries(time - kEpochShift);
  return table;
}

}  // namespace

const plan::TimeZone& SessionTimeZone() {
  // PostgreSQL never frees or reloads a zone.
  static std::map<const pg_tz*, plan::TimeZone> zones;
  auto found = zones.find(session_timezone);
  if (found == zones.end())
    found = zones.emplace(session_timezone, Describe(session_timezone)).first;
  return found->second;
}

}  // namespace hbase_fdw
