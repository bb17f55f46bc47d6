#include "pg/time_zone.h"

#include <map>
#include <string>
#include <utility>

#include "core/calendar.h"
#include "pg/guard.h"
#include "pg/versions.h"

extern "C" {
#include <parser/scansup.h>
#include <pgtime.h>
#include <utils/datetime.h>
}

namespace hbase_fdw {
namespace {

// Regions hand back the rows outside these years, 1800 to 2200, in seconds since 1970.
constexpr pg_time_t kFirstTime = -5'364'662'400;
constexpr pg_time_t kLastTime = 7'258'118'400;
constexpr int64_t kEpochShift = kMillisFrom1970To2000 / 1000;

plan::TimeZone DescribeZone(const pg_tz* zone) {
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

// An abbreviation such as MSK has meant several offsets. AT TIME ZONE goes by its meaning at the
// time, and date_trunc by its zone, so the table covers only the last years, in which both agree.
plan::TimeZone DescribeAbbreviation(pg_tz* zone, const std::string& abbreviation) {
  const plan::TimeZone whole = DescribeZone(zone);
  const int32_t offset = *whole.offsets().rbegin();
  const auto agrees_from = [&](int index) {
    const TimestampTz start = whole.boundaries(index) * USECS_PER_SEC;
    return whole.offsets(index) == offset &&
           CallPostgres([&]() noexcept {
             int is_dst = 0;
             return -DetermineTimeZoneAbbrevOffsetTS(start, abbreviation.c_str(), zone, &is_dst);
           }) == offset;
  };
  int first = whole.offsets_size();
  while (first > 0 && agrees_from(first - 1)) --first;
  plan::TimeZone table;
  if (first == whole.offsets_size()) return table;
  table.add_boundaries(whole.boundaries(first));
  table.add_boundaries(*whole.boundaries().rbegin());
  table.add_offsets(offset);
  return table;
}

// PostgreSQL never frees or reloads a zone.
const plan::TimeZone& TableOf(pg_tz* zone, const std::string& abbreviation = "") {
  static std::map<std::pair<const pg_tz*, std::string>, plan::TimeZone> tables;
  const std::pair key(zone, abbreviation);
  if (!tables.contains(key)) {
    tables.emplace(
        key, abbreviation.empty() ? DescribeZone(zone) : DescribeAbbreviation(zone, abbreviation));
  }
  return tables.at(key);
}

struct NamedZone {
  pg_tz* zone;               // or null
  const char* abbreviation;  // empty unless it is one whose meaning has changed
};

// Abbreviations come first, as in PostgreSQL.
NamedZone LookUp(const char* name, int length) noexcept {
  char* lowered = downcase_truncate_identifier(name, length, false);
  int offset = 0;
  pg_tz* zone = nullptr;
  switch (LookUpAbbreviation(lowered, &offset, &zone)) {
    case TZ:
    case DTZ:
      return {pg_tzset_offset(-offset), ""};
    case DYNTZ:
      return {zone, lowered};
    default:
      return {pg_tzset(name), ""};
  }
}

NamedZone Resolve(const Value& value) {
  if (const auto* interval = std::get_if<IntervalValue>(&value)) {
    if (interval->months != 0 || interval->days != 0) return {};
    const int64_t offset = interval->microseconds / USECS_PER_SEC;
    return {CallPostgres([&]() noexcept { return pg_tzset_offset(-offset); }), ""};
  }
  const std::string name(std::get<std::string_view>(value));
  if (name.size() > TZ_STRLEN_MAX) return {};
  return CallPostgres(
      [&]() noexcept { return LookUp(name.c_str(), static_cast<int>(name.size())); });
}

// Listing the zones reads all their files, so each answer is kept.
bool IsInZoneDatabase(const std::string& name) {
  static std::map<std::string, bool> answers;
  if (!answers.contains(name)) {
    answers.emplace(
        name, CallPostgres([&]() noexcept {
          pg_tzenum* zones = pg_tzenumerate_start();
          pg_tz* zone = pg_tzenumerate_next(zones);
          while (zone != nullptr && pg_strcasecmp(pg_get_timezone_name(zone), name.c_str()) != 0) {
            zone = pg_tzenumerate_next(zones);
          }
          const bool found = zone != nullptr;
          pg_tzenumerate_end(zones);
          return found;
        }));
  }
  return answers.at(name);
}

}  // namespace

const plan::TimeZone& SessionTimeZone() { return TableOf(session_timezone); }

const plan::TimeZone* FindTimeZone(const Value& name) {
  const NamedZone found = Resolve(name);
  // A zone that counts leap seconds is not just a series of offsets.
  if (found.zone == nullptr || !pg_tz_acceptable(found.zone)) return nullptr;
  const plan::TimeZone& table = TableOf(found.zone, found.abbreviation);
  return table.offsets().empty() ? nullptr : &table;
}

pg_tz* FindStoredTimeZone(const std::string& name) {
  // POSIX, and so pg_tzset, counts offsets to the west. ISO 8601 and Java count to the east.
  pg_tz* fixed = CallPostgres([&]() noexcept -> pg_tz* {
    int west = 0;
    return DecodeTimezone(pstrdup(name.c_str()), &west) == 0 ? pg_tzset_offset(west) : nullptr;
  });
  if (fixed != nullptr) return fixed;
  // pg_tzset takes any other name with a digit for a POSIX rule.
  if (name.find_first_of("0123456789") != std::string::npos && !IsInZoneDatabase(name)) {
    return nullptr;
  }
  return CallPostgres([&]() noexcept -> pg_tz* {
    pg_tz* zone = pg_tzset(name.c_str());
    return zone != nullptr && pg_tz_acceptable(zone) ? zone : nullptr;
  });
}

const plan::TimeZone* OffsetsOf(pg_tz* zone) {
  const plan::TimeZone& table = TableOf(zone);
  return table.offsets_size() == 1 && table.offsets(0) == 0 ? nullptr : &table;
}

}  // namespace hbase_fdw
