// Fetches the pages of a scan, in the order that its plan promised.
//
// That may take several reads: one for each batch of keys, or for each pass of key_streams.h.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/stream_merge.h"
#include "executor/index_reader.h"
#include "executor/key_batches.h"
#include "executor/opentsdb/series_reader.h"
#include "executor/plan_builder.h"
#include "executor/row_filter.h"
#include "executor/table_access.h"

namespace hbase_fdw {

// Totals over all loops.
struct ScanStatistics {
  ReadStatistics reads;
  uint64_t rows_from_cache = 0;
  uint64_t rows_from_files = 0;
  uint64_t rows_from_scanner = 0;
  uint64_t rows_sent = 0;
  uint64_t rows_handed_back = 0;
  uint64_t points_read = 0;
  uint64_t histograms_skipped = 0;
  std::map<plan::Page::ScannerReason, std::string> scanner_reasons;  // with a detail of each
  const char* why_index_was_not_used = nullptr;
};

// What a scan node reads, which EXPLAIN needs even if it never runs.
struct ScanSource {
  explicit ScanSource(const ForeignScanState* node);

  ScanSpec spec;
  Index range_index;
  TableMapping table;
  std::shared_ptr<Cluster> cluster;
  std::unique_ptr<UidNames> names;  // only of a series
};

class ScanReader {
 public:
  // `filter` is restarted whenever the parameters may have changed.
  ScanReader(ForeignScanState* node, const ScanSource& source, const RemoteWork& work,
             RowDecoder& decoder, RowFilter& filter);

  std::optional<plan::Page> Next();
  // Drops the calls in flight. The next page is then the first of a new scan.
  void Stop();
  // Later scans read only these of the keys that earlier ones did.
  void Confine(RangeSet keys) { only_keys_ = std::move(keys); }

  std::optional<uint64_t> RowsWanted() { return plan_builder_.RowsWanted(); }
  [[nodiscard]] const ScanStatistics& statistics() const { return statistics_; }

 private:
  bool PlanReads();
  std::optional<plan::Page> NextOfPass();
  void Count(const plan::Page& page);

  const ScanSource& source_;
  const RemoteWork& work_;
  const RowDecoder& decoder_;
  RowFilter& filter_;
  ReadMark mark_;
  PlanBuilder plan_builder_;
  std::optional<KeyBatches> batches_;
  std::optional<IndexReader> index_;
  std::optional<SeriesReader> series_;
  std::optional<RangeSet> only_keys_;
  bool has_started_ = false;
  ReadRequest request_;
  std::deque<std::vector<KeyStream>> later_passes_;
  ScanStatistics statistics_;
  std::optional<StreamMerge> pass_;
  Stage stage_ = Stage::kStarting;
};

}  // namespace hbase_fdw
