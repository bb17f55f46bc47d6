#include "client/writer.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <tuple>
#include <utility>

#include "client/bytes.h"

namespace hbase_fdw {
namespace {

// HBase's defaults. A request's 256 MB must also hold the call's own fields.
constexpr size_t kMaxCellBytes = 10U << 20U;
constexpr size_t kMaxRowBytes = 255U << 20U;
constexpr size_t kCellOverheadBytes = 24;

constexpr size_t kRequestRows = 2000;
constexpr size_t kRequestBytes = 4U << 20U;
constexpr size_t kCallsPerServer = 4;
constexpr size_t kMaxCalls = 128;
// What may stay unacknowledged while the caller makes the next batch.
constexpr size_t kMaxBatches = 3;
constexpr size_t kMaxBatchesBytes = 16U << 20U;

size_t CellBytes(const RowWrite& row, const CellWrite& cell) {
  return kCellOverheadBytes + row.key.size() + cell.family.size() + cell.qualifier.size() +
         cell.value.size();
}

size_t RowBytes(const RowWrite& row) {
  size_t bytes = 0;
  for (const CellWrite& cell : row.cells) bytes += CellBytes(row, cell);
  return bytes;
}

void CheckLimits(const std::string& table, const RowWrite& row) {
  const auto refuse = [&](SqlState state, const std::string& detail, const char* hint) {
    return Error(
        state,
        fmt::format(R"(cannot write row "{}" to HBase table "{}")", Printable(row.key, 60), table),
        detail, hint);
  };
  if (row.key.empty()) {
    throw refuse(sqlstate::kInvalidParameterValue, "HBase does not allow an empty row key.",
                 "Give the key's columns a value, or add literal text to the option \"row_key\".");
  }
  if (row.key.size() > kMaxRowKeyBytes) {
    throw refuse(sqlstate::kProgramLimitExceeded,
                 fmt::format("Its row key has {} bytes, and HBase allows {}.", row.key.size(),
                             kMaxRowKeyBytes),
                 "Keep long values in cells, and make the key of shorter ones.");
  }
  for (const CellWrite& cell : row.cells) {
    if (cell.timestamp && (*cell.timestamp < 0 || *cell.timestamp == kLatestTimestamp)) {
      throw refuse(sqlstate::kInvalidParameterValue,
                   fmt::format("Its cell \"{}:{}\" has the timestamp {}, and HBase allows 0 to {}.",
                               Printable(cell.family), Printable(cell.qualifier), *cell.timestamp,
                               kLatestTimestamp - 1),
                   "Give a time from 1970 on, or NULL for the server's clock.");
    }
    if (CellBytes(row, cell) <= kMaxCellBytes) continue;
    throw refuse(sqlstate::kProgramLimitExceeded,
                 fmt::format("Its cell \"{}:{}\" takes {} bytes with its key, and HBase allows {}.",
                             Printable(cell.family), Printable(cell.qualifier),
                             CellBytes(row, cell), kMaxCellBytes),
                 "Spread the value over several cells or rows.");
  }
  if (RowBytes(row) > kMaxRowBytes) {
    throw refuse(sqlstate::kProgramLimitExceeded,
                 fmt::format("Its cells take {} bytes, and one request to HBase holds {}.",
                             RowBytes(row), kMaxRowBytes),
                 "Write its columns in several statements.");
  }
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
  if (!is_working_) cluster_->AdoptPuts(calls_);
}

void Writer::Write(std::vector<RowWrite> rows) {
  MakeDistinct(rows);
  size_t bytes = 0;
  for (const RowWrite& row : rows) {
    CheckLimits(table_, row);
    bytes += RowBytes(row) + (row.cells.size() * sizeof(CellWrite));
  }
  WorkUntil([&] {
    return std::ranges::none_of(batches_,
                                [&](const Batch& batch) { return ShareAKey(batch.rows, rows); });
  });
  Batch& batch = batches_.emplace_back();
  batch.rows = std::move(rows);
  batch.bytes = bytes;
  for (const RowWrite& row : batch.rows) batch.unwritten.push_back(&row);
  // Bytes move only during a wait, and a server cannot start on half a request.
  WorkUntil([&] { return HasRoom() && !cluster_->transport().IsSending(); });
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
  batches_.remove_if(
      [](const Batch& batch) { return batch.requests.empty() && batch.unwritten.empty(); });

  const size_t calls_before = calls_.size();
  const Duration now = cluster_->transport().TimeWaited();
  Duration next_attempt = now + cluster_->options().call_timeout;
  for (Batch& batch : batches_) {
    if (batch.requests.empty()) {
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
    if (request == nullptr || request->rows == kRequestRows ||
        request->bytes + bytes > kRequestBytes) {
      request = &batch.requests.emplace_back();
    }
    if (request->puts.empty() || request->puts.back().region != &region) {
      request->puts.push_back({&region, {}});
    }
    request->puts.back().rows.push_back(row);
    ++request->rows;
    request->bytes += bytes;
  }
}

void Writer::EndRound(Batch& batch) {
  const std::optional<CallError> failure = std::exchange(batch.failure, std::nullopt);
  if (!failure) return;
  cluster_->NoteFailure(*batch.map, *failure);
  batch.retry.NoteFailure(*failure, cluster_->transport(), stage_);
}

void Writer::Start(Request& request) {
  if (request.call || calls_.size() == kMaxCalls) return;
  size_t& server_calls = calls_by_server_[request.server()];
  if (server_calls == kCallsPerServer) return;
  request.call = calls_.insert(calls_.end(), cluster_->transport().StartPuts(request.puts));
  ++server_calls;
}

// True if the call has ended.
bool Writer::Collect(Batch& batch, Request& request) {
  if (!request.call) return false;
  std::optional<PutFailures> failures;
  try {
    failures = (**request.call)->Poll();
  } catch (const CallError& failure) {
    failures.emplace(request.puts.size(), failure);
  }
  if (!failures) return false;
  calls_.erase(*request.call);
  --calls_by_server_[request.server()];
  for (size_t i = 0; i < request.puts.size(); ++i) {
    const std::optional<CallError>& failure = (*failures)[i];
    if (!failure) {
      batch.retry = {};
      stage_ = Stage::kUnderWay;
      continue;
    }
    if (failure->remedy() == Remedy::kGiveUp) throw CallError(*failure);
    std::ranges::copy(request.puts[i].rows, std::back_inserter(batch.unwritten));
    // A busy server must not hide that the map is stale.
    if (!batch.failure || batch.failure->remedy() == Remedy::kBackOff) batch.failure = failure;
  }
  return true;
}

bool Writer::HasRoom() const {
  size_t bytes = 0;
  for (const Batch& batch : batches_) bytes += batch.bytes;
  return batches_.size() <= kMaxBatches && bytes <= kMaxBatchesBytes;
}

}  // namespace hbase_fdw
