#include "client/writer.h"

#include <algorithm>
#include <iterator>
#include <tuple>
#include <utility>

#include "client/write_limits.h"

namespace hbase_fdw {
namespace {

constexpr size_t kRequestRows = 2000;
// A server takes these one at a time, and syncs its log for each.
constexpr size_t kConditionalRequestRows = 100;
constexpr size_t kRequestBytes = 4U << 20U;
constexpr size_t kCallsPerServer = 4;
constexpr size_t kMaxCalls = 128;
// What may stay unacknowledged while the caller makes the next batch.
constexpr size_t kMaxBatches = 3;
constexpr size_t kMaxBatchesBytes = 16U << 20U;

// A tombstone hides what is put in the same millisecond, even afterwards.
constexpr std::chrono::milliseconds kClockTick(1);

// The condition of any other write proves that no tombstone is about to hide it.
bool MayPutOverTombstone(const RowWrite& row) {
  return std::ranges::any_of(row.cells, [&](const CellWrite& cell) {
    const auto is_seen = [&](const ExpectedCell& expected) {
      return expected.value && expected.family == cell.family &&
             expected.qualifier == cell.qualifier;
    };
    return cell.IsPut() && (!row.condition || std::ranges::none_of(row.condition->cells, is_seen));
  });
}

// Whether a second attempt would do and say the same as a first that succeeded.
bool IsRepeatable(const RowWrite* row) {
  return !row->condition || (row->condition->cells.empty() && row->Puts());
}

// Keeps the last write to each version of each column.
void DropOverwritten(std::vector<CellWrite>& cells) {
  const auto version = [](const CellWrite& cell) {
    return std::tie(cell.family, cell.qualifier, cell.timestamp);
  };
  std::ranges::reverse(cells);
  std::ranges::stable_sort(cells, {}, version);
  const auto overwritten = std::ranges::unique(cells, {}, version);
  cells.erase(overwritten.begin(), overwritten.end());
}

// In key order, and one for each key: HBase keeps no order among the writes of a batch, and a retry
// would not either.
void MakeDistinct(std::vector<RowWrite>& rows) {
  if (!std::ranges::is_sorted(rows, {}, &RowWrite::key)) {
    std::ranges::stable_sort(rows, {}, &RowWrite::key);
  }
  for (auto row = rows.begin(); row != rows.end();) {
    RowWrite& first = *row++;
    const size_t own_cells = first.cells.size();
    for (; row != rows.end() && row->key == first.key; ++row) {
      std::ranges::move(row->cells, std::back_inserter(first.cells));
    }
    if (first.cells.size() > own_cells) DropOverwritten(first.cells);
  }
  const auto merged = std::ranges::unique(rows, {}, &RowWrite::key);
  rows.erase(merged.begin(), merged.end());
}

// Both are in key order.
bool ShareAKey(const std::vector<RowWrite>& left, const std::vector<RowWrite>& right) {
  for (auto a = left.begin(), b = right.begin(); a != left.end() && b != right.end();) {
    const int order = a->key.compare(b->key);
    if (order == 0) return true;
    ++(order < 0 ? a : b);
  }
  return false;
}

}  // namespace

Writer::Writer(std::shared_ptr<Cluster> cluster, std::string table)
    : cluster_(std::move(cluster)), table_(std::move(table)) {}

Writer::~Writer() {
  if (!is_working_) cluster_->AdoptWrites(calls_);
  cluster_->transport().Rest(Pause::kBetweenStatements);
}

void Writer::Write(std::vector<RowWrite> rows) {
  MakeDistinct(rows);
  for (const RowWrite& row : rows) CheckLimits(table_, row);
  WorkUntil([&] {
    return std::ranges::none_of(batches_,
                                [&](const Batch& batch) { return ShareAKey(batch.rows, rows); });
  });
  Enqueue(std::move(rows));
  // Bytes move only during a wait, and a server cannot start on half a request.
  WorkUntil([&] { return HasRoom() && !cluster_->transport().IsSending(); });
}

std::vector<bool> Writer::WriteIf(std::vector<RowWrite> rows) {
  for (const RowWrite& row : rows) CheckLimits(table_, row);
  Finish();
  if (std::ranges::any_of(rows, MayPutOverTombstone)) {
    // Another session may only just have deleted the cell.
    cluster_->transport().SleepUntil(cluster_->transport().TimeWaited() + kClockTick);
  }
  conditions_held_.assign(rows.size(), true);
  Enqueue(std::move(rows));
  Finish();
  return std::exchange(conditions_held_, {});
}

void Writer::Enqueue(std::vector<RowWrite> rows) {
  Batch& batch = batches_.emplace_back();
  batch.rows = std::move(rows);
  for (const RowWrite& row : batch.rows) {
    batch.bytes += RowBytes(row) + (row.cells.size() * sizeof(CellWrite));
    batch.deletes |= row.Deletes();
    batch.unwritten.push_back(&row);
  }
}

void Writer::Finish() {
  WorkUntil([&] { return batches_.empty(); });
}

template <class Condition>
void Writer::WorkUntil(Condition condition) {
  Transport& transport = cluster_->transport();
  is_working_ = true;
  for (Duration next_attempt = Work(); !condition(); next_attempt = Work()) {
    if (transport.IsSending()) {
      transport.WaitToSend();
    } else {
      transport.Wait(next_attempt - transport.TimeWaited());
    }
  }
  is_working_ = false;
}

// Returns the time at which to come back even if no call has ended.
Duration Writer::Work() {
  for (Batch& batch : batches_) {
    batch.requests.remove_if([&](Request& request) { return Collect(batch, request); });
    if (batch.requests.empty()) EndRound(batch);
  }
  const Duration now = cluster_->transport().TimeWaited();
  for (Batch& batch : batches_) {
    if (batch.end || !batch.requests.empty() || !batch.unwritten.empty()) continue;
    batch.end = batch.deletes ? now + kClockTick : now;
  }
  batches_.remove_if([&](const Batch& batch) { return batch.end && *batch.end <= now; });

  const size_t calls_before = calls_.size();
  Duration next_attempt = now + cluster_->options().call_timeout;
  for (Batch& batch : batches_) {
    if (batch.end) {
      next_attempt = std::min(next_attempt, *batch.end);
    } else if (batch.requests.empty()) {
      // If it is due, that is at once: finding the regions can wait, and calls can end meanwhile.
      next_attempt = std::min(next_attempt, batch.retry.next_attempt());
      if (batch.retry.next_attempt() <= now) BeginRound(batch);
    }
    for (Request& request : batch.requests) Start(request);
  }
  // A call to a region that has no server fails with no wait.
  return calls_.size() > calls_before ? now : next_attempt;
}

void Writer::BeginRound(Batch& batch) {
  batch.map = cluster_->Regions(table_, stage_);
  std::map<Server, Request*> filling;
  for (const RowWrite* row : std::exchange(batch.unwritten, {})) {
    const Region& region = batch.map->Holding(row->key);
    const size_t bytes = RowBytes(*row);
    Request*& request = filling[region.server];
    const size_t most_rows =
        (row->condition ? kConditionalRequestRows : kRequestRows) >> batch.halvings;
    if (request == nullptr || request->rows >= most_rows ||
        request->bytes + bytes > kRequestBytes) {
      request = &batch.requests.emplace_back();
    }
    if (request->writes.empty() || request->writes.back().region != &region || row->condition ||
        request->writes.back().rows.front()->condition) {
      request->writes.push_back({&region, {}});
    }
    request->writes.back().rows.push_back(row);
    ++request->rows;
    request->bytes += bytes;
  }
}

void Writer::EndRound(Batch& batch) {
  const std::optional<CallError> failure = std::exchange(batch.failure, std::nullopt);
  if (!failure) return;
  cluster_->NoteFailure(*batch.map, *failure);
  const bool is_stuck = batch.retry.TimeFailing(cluster_->transport().TimeWaited()) > Duration();
  if (failure->asks_for_fewer_rows() && is_stuck && (kRequestRows >> batch.halvings) > 1)
    ++batch.halvings;
  batch.retry.NoteFailure(*failure, cluster_->transport(), stage_, last_progress_);
}

void Writer::Start(Request& request) {
  if (request.call || calls_.size() == kMaxCalls) return;
  size_t& server_calls = calls_by_server_[request.server()];
  if (server_calls == kCallsPerServer) return;
  request.call = calls_.insert(calls_.end(), cluster_->transport().StartWrites(request.writes));
  ++server_calls;
  rows_in_flight_ += request.rows;
}

// True if the call has ended.
bool Writer::Collect(Batch& batch, Request& request) {
  if (!request.call) return false;
  std::optional<WriteOutcomes> outcomes;
  try {
    outcomes = (**request.call)->Poll();
  } catch (const CallError& failure) {
    outcomes.emplace(request.writes.size(), WriteOutcome{failure});
  }
  if (!outcomes) return false;
  calls_.erase(*request.call);
  --calls_by_server_[request.server()];
  // All are counted before any can throw.
  for (size_t i = 0; i < request.writes.size(); ++i) {
    Count(batch, request.writes[i].rows, (*outcomes)[i]);
  }
  for (size_t i = 0; i < request.writes.size(); ++i) {
    if (const auto& failure = (*outcomes)[i].failure) {
      PrepareRetry(batch, request.writes[i].rows, *failure);
    }
  }
  return true;
}

void Writer::Count(Batch& batch, const Rows& rows, const WriteOutcome& outcome) {
  rows_in_flight_ -= rows.size();
  if (outcome.failure) {
    batch.is_in_doubt |= !outcome.failure->had_no_effect();
    return;
  }
  batch.retry = {};
  last_progress_ = cluster_->transport().TimeWaited();
  stage_ = Stage::kUnderWay;
  if (outcome.condition_held) {
    rows_written_ += rows.size();
  } else {
    conditions_held_.at(rows.front() - batch.rows.data()) = false;
  }
}

void Writer::PrepareRetry(Batch& batch, const Rows& rows, const CallError& failure) {
  if (failure.remedy() == Remedy::kGiveUp) throw CallError(failure);
  if (failure.is_under_way() ||
      (!failure.had_no_effect() && !std::ranges::all_of(rows, IsRepeatable))) {
    cluster_->NoteFailure(*batch.map, failure);
    throw UnknownOutcome(table_, failure);
  }
  std::ranges::copy(rows, std::back_inserter(batch.unwritten));
  // A busy server must not hide that the map is stale.
  if (!batch.failure || batch.failure->remedy() == Remedy::kBackOff) batch.failure = failure;
}

bool Writer::MayHaveWrittenMore() const {
  return rows_in_flight_ > 0 || std::ranges::any_of(batches_, [](const Batch& batch) {
           return batch.is_in_doubt && !batch.end;
         });
}

bool Writer::HasRoom() const {
  size_t bytes = 0;
  for (const Batch& batch : batches_) bytes += batch.bytes;
  return batches_.size() <= kMaxBatches && bytes <= kMaxBatchesBytes;
}

}  // namespace hbase_fdw
