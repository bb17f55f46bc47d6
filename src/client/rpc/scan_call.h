// Reads one page of rows from one region.
//
// Normally that is a single call, which opens, reads and closes the scanner. If it brings no whole
// row (the row is larger than the page, or tombstones used up the time), the scan is repeated with
// a scanner that stays open until it has one. HBase's cursor would be no substitute: with several
// families it can lie beyond rows that were never read.
//
// A row that may be split is the exception. Its first piece comes from a single call too. The
// others come from one scanner, which stays open between pages, since a scan cannot start at a
// cell.
#pragma once

#include <cstdint>
#include <optional>

#include "client/net/alarm.h"
#include "client/rpc/connection_pool.h"
#include "client/transport.h"

namespace hbase_fdw::rpc {

class ScanCall final : public Call<RowPage> {
 public:
  enum class Scanner { kSingleCall, kKeptOpen };

  ScanCall(ConnectionPool& pool, Region region, ScanOptions options, Scanner scanner);
  ScanCall(const ScanCall&) = delete;
  ScanCall& operator=(const ScanCall&) = delete;
  ~ScanCall() override;

  std::optional<RowPage> Poll() override;

 private:
  void Open();
  void Continue();
  std::optional<Reply> PollExchange();
  void NoteScanner(const wire::ScanResponse& response);
  void Send(wire::ScanRequest& request);
  void Absorb(const wire::ScanResponse& response, Reply reply);
  [[nodiscard]] uint32_t WholeRows() const { return rows_ - (last_row_is_partial_ ? 1 : 0); }
  RowPage EndAfterLastRow();
  RowPage EndWithinLastRow();

  ConnectionPool& pool_;
  const Region region_;
  const ScanOptions options_;
  Scanner scanner_;
  CallPointer<Reply> exchange_;
  std::optional<OpenScanner> open_;
  // While the server is too busy for the next call.
  std::optional<net::Alarm> pause_;
  Duration time_paused_{};

  RowPage page_;
  uint32_t rows_ = 0;
  uint64_t bytes_ = 0;
  bool last_row_is_partial_ = false;
};

}  // namespace hbase_fdw::rpc
