#include "client/rpc/scan_call.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "client/rpc/cell_block.h"
#include "client/rpc/selection_message.h"

namespace hbase_fdw::rpc {
namespace {

constexpr uint32_t kMaxRowsPerCall = std::numeric_limits<int32_t>::max();
constexpr std::chrono::milliseconds kBusyPause(200);

uint64_t RowsScanned(const wire::ScanResponse& response) {
  for (const auto& metric : response.metrics().entries()) {
    if (metric.name() == "ROWS_SCANNED" && metric.value() >= 0) return metric.value();
  }
  throw MalformedReply("to a scan does not say how many rows were read");
}

}  // namespace

ScanCall::ScanCall(ConnectionPool& pool, Region region, ScanOptions options, Scanner scanner)
    : pool_(pool), region_(std::move(region)), options_(std::move(options)), scanner_(scanner) {
  if (options_.scanner && options_.scanner->server == region_.server) {
    open_ = options_.scanner;
    Continue();
  } else {
    Open();
  }
}

ScanCall::~ScanCall() {
  // First, since dropping a call closes its socket. If HBase is still at work on it, it ignores
  // this, but then closes the scanner on finding the caller gone.
  if (open_ && exchange_) open_->closer->Close();
}

// To start again would use up a quota on the same rows, time after time.
std::optional<Reply> ScanCall::PollExchange() try {
  if (pause_) {
    if (!pause_->has_rung()) return std::nullopt;
    pause_.reset();
    Continue();
  }
  std::optional<Reply> reply = exchange_->Poll();
  if (reply) exchange_.reset();
  return reply;
} catch (const CallError& failure) {
  if (!open_ || failure.remedy() != Remedy::kBackOff) throw;
  exchange_.reset();
  time_paused_ += kBusyPause;
  if (time_paused_ > pool_.options().retry_timeout) throw CallError(Remedy::kGiveUp, failure);
  --open_->next_call_sequence;
  pause_.emplace(pool_.network(), kBusyPause);
  return std::nullopt;
}

void ScanCall::NoteScanner(const wire::ScanResponse& response) {
  time_paused_ = {};
  if (scanner_ == Scanner::kSingleCall || !response.more_results() ||
      !response.more_results_in_region()) {
    if (open_) open_->closer->Dismiss();
    return;
  }
  if (open_) return;
  const Address server = region_.server.value_or(Address());
  const auto close = [&pool = pool_, server, id = response.scanner_id()] {
    wire::ScanRequest request;
    request.set_scanner_id(id);
    request.set_number_of_rows(0);
    request.set_close_scanner(true);
    pool.Notify(server, "Scan", request);
  };
  open_ = {server, response.scanner_id(), 0, std::make_shared<ScannerCloser>(close)};
}

std::optional<RowPage> ScanCall::Poll() {
  std::optional<Reply> reply = PollExchange();
  if (!reply) return std::nullopt;
  const auto response = ParseMessage<wire::ScanResponse>(reply->message);
  if (!response.has_more_results_in_region() || !response.has_more_results()) {
    throw MalformedReply("to a scan does not say whether more follows");
  }
  NoteScanner(response);
  Absorb(response, std::move(*reply));

  // At the limit of rows HBase may have dropped the one after, and yet call the region finished.
  if (!response.more_results()) return rows_ == 0 ? std::move(page_) : EndAfterLastRow();
  if (!response.more_results_in_region()) return std::move(page_);

  if (options_.after && rows_ > 0) {
    page_.scanner = open_;
    return EndWithinLastRow();
  }
  if (options_.splits_rows && last_row_is_partial_ &&
      (scanner_ == Scanner::kSingleCall ? rows_ == 1 : bytes_ >= options_.max_bytes)) {
    return EndWithinLastRow();
  }
  if (scanner_ == Scanner::kKeptOpen) {
    Continue();
  } else if (WholeRows() == 0) {
    scanner_ = Scanner::kKeptOpen;
    Open();
  } else {
    if (last_row_is_partial_) {
      const std::string_view partial_row = page_.cells.back().row;
      while (page_.cells.back().row == partial_row) page_.cells.pop_back();
    }
    return EndAfterLastRow();
  }
  return std::nullopt;
}

void ScanCall::Open() {
  page_ = {};
  rows_ = 0;
  bytes_ = 0;
  last_row_is_partial_ = false;

  wire::ScanRequest request;
  NameRegion(*request.mutable_region(), region_);
  wire::Scan& scan = *request.mutable_scan();
  DescribeSelection(options_.cells, pool_.options(), scan);
  if (options_.splits_rows && scanner_ == Scanner::kSingleCall) {
    scan.set_max_cells_per_result(std::min(options_.max_rows, kMaxRowsPerCall));
  }
  KeyBound start = LowBound(options_.range);
  KeyBound stop = HighBound(options_.range);
  if (options_.reversed) std::swap(start, stop);
  scan.set_start_row(std::string(start.row));
  scan.set_include_start_row(start.inclusive || start.row.empty());
  scan.set_stop_row(std::string(stop.row));
  scan.set_include_stop_row(stop.inclusive && !stop.row.empty());
  scan.set_reversed(options_.reversed);
  scan.set_max_result_size(options_.max_bytes);
  scan.set_cache_blocks(options_.cache_blocks);
  // By default the first call returns after a few blocks, in order to switch to streaming.
  scan.set_read_type(wire::Scan::PREAD);
  Send(request);
}

void ScanCall::Continue() {
  wire::ScanRequest request;
  request.set_scanner_id(open_->id);
  request.set_next_call_sequence(open_->next_call_sequence++);
  Send(request);
}

void ScanCall::Send(wire::ScanRequest& request) {
  const bool is_full = bytes_ >= options_.max_bytes || WholeRows() >= options_.max_rows;
  const uint32_t rows = is_full ? 1 : std::min(options_.max_rows - WholeRows(), kMaxRowsPerCall);
  request.set_number_of_rows(rows);
  if (scanner_ == Scanner::kSingleCall) {
    request.set_close_scanner(true);
  } else {
    // On reaching this the server closes the scanner itself, just after a whole row.
    request.set_limit_of_rows(rows);
  }
  request.set_handles_partials(true);
  request.set_handles_heartbeats(true);
  request.set_track_metrics(options_.counts_rows);
  exchange_ = pool_.Start(region_, "Scan", request);
}

void ScanCall::Absorb(const wire::ScanResponse& response, Reply reply) {
  if (response.inline_results_size() > 0 ||
      response.partial_flags_size() != response.cells_per_result_size()) {
    throw MalformedReply("to a scan does not describe its cell block");
  }
  const size_t old_cells = page_.cells.size();
  bytes_ += reply.cell_block.size();
  for (int i = 0; i < response.cells_per_result_size(); ++i) {
    if (response.cells_per_result(i) == 0) continue;
    TakeCells(reply.cell_block, response.cells_per_result(i), page_.cells);
    last_row_is_partial_ = response.partial_flags(i);
  }
  if (!reply.cell_block.empty()) throw MalformedReply("to a scan has cells that are in no row");
  if (options_.after) {
    std::erase_if(page_.cells, [&](const Cell& cell) {
      return !options_.after->IsBefore(cell.Column(), cell.timestamp);
    });
    // What is skipped is no part of the page.
    if (page_.cells.empty()) last_row_is_partial_ = false;
  }
  for (size_t i = old_cells; i < page_.cells.size(); ++i) {
    if (i == 0 || page_.cells[i].row != page_.cells[i - 1].row) ++rows_;
  }
  if (page_.cells.size() > old_cells) {
    page_.buffers.push_back(std::move(reply.frame));
    if (scanner_ == Scanner::kKeptOpen && options_.on_more_cells) {
      options_.on_more_cells(page_, old_cells);
    }
  }
  if (options_.counts_rows) {
    page_.rows_examined = page_.rows_examined.value_or(0) + RowsScanned(response);
  }
}

RowPage ScanCall::EndAfterLastRow() {
  page_.last_key = page_.cells.back().row;
  return std::move(page_);
}

RowPage ScanCall::EndWithinLastRow() {
  page_.ends_within_row = true;
  return EndAfterLastRow();
}

}  // namespace hbase_fdw::rpc
