#include "pg/settings.h"

#include <array>

#include "pg/postgres.h"

extern "C" {
#include <utils/guc.h>
#include <utils/plancache.h>
}

namespace hbase_fdw::settings {

int pushdown = kPushdownOn;
bool file_reader = true;
int max_parallel_calls = 4;
int page_bytes = 4 << 20;
int page_milliseconds = 1000;

namespace {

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
  MarkGUCPrefixReserved("hbase_fdw");
}

}  // namespace hbase_fdw::settings
