#include "executor/table_access.h"

#include <algorithm>
#include <set>
#include <utility>

#include "core/key_ranges.h"
#include "executor/cell_ranges.h"
#include "pg/guard.h"
#include "pg/settings.h"

extern "C" {
#include <executor/executor.h>
#include <utils/acl.h>
}

namespace hbase_fdw {
namespace {

auto& Reads() {
  static std::multiset<std::pair<std::string, const EState*>> reads;
  return reads;
}

}  // namespace

bool MayReadWholeTable(const TableMapping& table) {
  return CallPostgres([&]() noexcept {
    return pg_class_aclcheck(table.relation_id, GetUserId(), ACL_SELECT) == ACLCHECK_OK;
  });
}

ReadRequest NewReadRequest(const TableMapping& table, plan::Plan plan, bool pushdown) {
  ReadRequest request;
  request.table = table.hbase_name;
  request.ranges = KeyRangesFor(table.row_key, plan);
  if (!table.first_key.empty())
    request.ranges = Intersection(request.ranges, {{table.first_key, ""}});
  if (pushdown) AddPieceRanges(table.row_key, plan);
  if (pushdown && table.HasCellsLayout() && !AddCellRanges(table, plan)) request.ranges.clear();
  request.plan = std::move(plan);
  request.method = pushdown ? ReadMethod::kEndpoint : ReadMethod::kPlainScan;
  request.allow_file_reader = settings::file_reader;
  request.allow_column_cache = settings::column_cache;
  request.allow_filters = pushdown;
  request.page_rows = table.fetch_size;
  request.page_bytes = settings::page_bytes;
  // Each page sends its groups anew, so a few large ones are much less to merge.
  if (request.plan.has_aggregate()) {
    request.memory_bytes = std::max(request.memory_bytes, static_cast<size_t>(work_mem) * 1024);
  }
  request.page_milliseconds = settings::page_milliseconds;
  request.max_parallel_calls = settings::max_parallel_calls;
  return request;
}

ReadMark::ReadMark(std::string hbase_name, const EState* statement)
    : read_(std::move(hbase_name), statement) {
  Reads().insert(read_);
}

ReadMark::~ReadMark() { Reads().extract(read_); }

bool ReadMark::ExistsFor(const std::string& hbase_name) {
  return std::ranges::any_of(Reads(), [&](const auto& read) { return read.first == hbase_name; });
}

size_t ReadMark::CountFor(const std::string& hbase_name, const EState* statement) {
  return Reads().count({hbase_name, statement});
}

}  // namespace hbase_fdw
