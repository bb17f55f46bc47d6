#include "executor/table_access.h"

#include <algorithm>
#include <set>
#include <utility>

#include "core/key_ranges.h"
#include "executor/cell_ranges.h"
#include "pg/settings.h"

extern "C" {
#include <executor/executor.h>
}

namespace hbase_fdw {
namespace {

std::multiset<std::string>& TablesBeingRead() {
  static std::multiset<std::string> names;
  return names;
}

}  // namespace

Oid UserFor(const EState* estate, Index range_index) {
  const Oid owner = exec_rt_fetch(range_index, const_cast<EState*>(estate))->checkAsUser;
  return OidIsValid(owner) ? owner : GetUserId();
}

ReadRequest NewReadRequest(const TableMapping& table, plan::Plan plan, bool pushdown) {
  ReadRequest request;
  request.table = table.hbase_name;
  request.ranges = KeyRangesFor(table.row_key, plan);
  if (pushdown) AddPieceRanges(table.row_key, plan);
  if (pushdown && table.cell_versions != 0 && !AddCellRanges(table, plan)) request.ranges.clear();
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

ReadMark::ReadMark(std::string hbase_name) : hbase_name_(std::move(hbase_name)) {
  TablesBeingRead().insert(hbase_name_);
}

ReadMark::~ReadMark() { TablesBeingRead().extract(hbase_name_); }

bool ReadMark::ExistsFor(const std::string& hbase_name) {
  return TablesBeingRead().contains(hbase_name);
}

}  // namespace hbase_fdw
