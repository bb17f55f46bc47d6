#include "pg/settings.h"

#include <array>
#include <charconv>
#include <cstdlib>

#include "client/bytes.h"
#include "pg/postgres.h"
#include "pg/versions.h"

extern "C" {
#include <utils/datetime.h>
#include <utils/guc.h>
#include <utils/plancache.h>
}

namespace hbase_fdw::settings {

int pushdown = kPushdownOn;
bool file_reader = true;
bool column_cache = true;
int max_parallel_calls = 4;
int page_bytes = 32 << 20;
int page_milliseconds = 1000;
std::optional<int64_t> as_of;

namespace {

char* as_of_text = nullptr;

constexpr std::array<config_enum_entry, 10> kPushdownChoices = {{
    {"on", kPushdownOn, false},
    {"off", kPushdownOff, false},
    {"require", kPushdownRequire, false},
    {"true", kPushdownOn, true},
    {"false", kPushdownOff, true},
    {"yes", kPushdownOn, true},
    {"no", kPushdownOff, true},
    {"1", kPushdownOn, true},
    {"0", kPushdownOff, true},
    {nullptr, 0, false},
}};

// The setting is built into plans, so prepared statements must be planned again.
void AssignPushdown(int value, void* /*extra*/) noexcept {
  if (value != pushdown) ResetPlanCache();
}

// Negative if the text is no time, or one before 1970.
int64_t ParseMilliseconds(const char* text) noexcept {
  constexpr size_t kCompactDateDigits = 8;
  const std::string_view trimmed = Trim(text);
  int64_t milliseconds = -1;
  if (std::from_chars(trimmed.begin(), trimmed.end(), milliseconds).ptr == trimmed.end()) {
    const bool may_be_date = trimmed.size() == kCompactDateDigits;
    return may_be_date || milliseconds == PG_INT64_MAX ? -1 : milliseconds;
  }
  // timestamptz_in would raise its error, which a check of a setting must not.
  std::array<char, MAXDATELEN + MAXDATEFIELDS> buffer{};
  std::array<char*, MAXDATEFIELDS> fields{};
  std::array<int, MAXDATEFIELDS> types{};
  int count = 0;
  int zone = 0;
  pg_tm parts{};
  fsec_t fraction = 0;
  TimestampTz time = 0;
  if (ParseDateTime(text, buffer.data(), buffer.size(), fields.data(), types.data(), MAXDATEFIELDS,
                    &count) != 0 ||
      !DecodesAsDate(fields.data(), types.data(), count, &parts, &fraction, &zone) ||
      tm2timestamp(&parts, fraction, &zone, &time) != 0 || time < SetEpochTimestamp()) {
    return -1;
  }
  return static_cast<int64_t>((static_cast<uint64_t>(time) - SetEpochTimestamp()) / 1000);
}

// The instant is fixed here, so that neither the clock nor a later TimeZone moves it.
bool CheckAsOf(char** text, void** extra, GucSource /*source*/) noexcept {
  if (Trim(*text).empty()) return true;
  const int64_t milliseconds = ParseMilliseconds(*text);
  if (milliseconds < 0) {
    GUC_check_errhint(
        "Give a time since 1970, such as '2024-01-31 12:00+00', or an HBase timestamp in "
        "milliseconds. Eight digits could be either.");
    return false;
  }
  *extra = AllocateForSetting(sizeof milliseconds);
  if (*extra != nullptr) *static_cast<int64_t*>(*extra) = milliseconds;
  return *extra != nullptr;
}

void AssignAsOf(const char* /*text*/, void* extra) noexcept {
  as_of = extra != nullptr ? std::optional(*static_cast<int64_t*>(extra)) : std::nullopt;
}

}  // namespace

void Define() noexcept {
  DefineCustomEnumVariable("hbase_fdw.pushdown", "Runs conditions and aggregates in the regions.",
                           "With \"require\", a query fails if any of them would run locally.",
                           &pushdown, pushdown, kPushdownChoices.data(), PGC_USERSET, GUC_EXPLAIN,
                           nullptr, AssignPushdown, nullptr);
  DefineCustomBoolVariable("hbase_fdw.file_reader",
                           "Lets regions read their files directly, instead of through a scanner.",
                           nullptr, &file_reader, file_reader, PGC_USERSET, GUC_EXPLAIN, nullptr,
                           nullptr, nullptr);
  DefineCustomBoolVariable("hbase_fdw.column_cache",
                           "Lets regions keep decoded columns in memory, and answer from them.",
                           nullptr, &column_cache, column_cache, PGC_USERSET, GUC_EXPLAIN, nullptr,
                           nullptr, nullptr);
  DefineCustomIntVariable("hbase_fdw.max_parallel_calls",
                          "Sets how many calls a scan may have in flight on each region server.",
                          nullptr, &max_parallel_calls, max_parallel_calls, 1, 64, PGC_USERSET,
                          GUC_EXPLAIN, nullptr, nullptr, nullptr);
  DefineCustomIntVariable("hbase_fdw.page_bytes", "Sets the size at which a region ends a page.",
                          nullptr, &page_bytes, page_bytes, 1, 32 << 20, PGC_USERSET,
                          GUC_UNIT_BYTE | GUC_EXPLAIN, nullptr, nullptr, nullptr);
  DefineCustomIntVariable("hbase_fdw.page_time", "Sets the time after which a region ends a page.",
                          nullptr, &page_milliseconds, page_milliseconds, 1, 60'000, PGC_USERSET,
                          GUC_UNIT_MS | GUC_EXPLAIN, nullptr, nullptr, nullptr);
  DefineCustomStringVariable("hbase_fdw.as_of",
                             "Reads only the cells that were written by this time.",
                             "An empty string reads the newest.", &as_of_text, "", PGC_USERSET,
                             GUC_EXPLAIN, CheckAsOf, AssignAsOf, nullptr);
  MarkGUCPrefixReserved("hbase_fdw");
}

}  // namespace hbase_fdw::settings
