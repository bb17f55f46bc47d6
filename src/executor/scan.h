// Runs a ForeignScan: fetches pages, and returns their rows or partial groups one at a time.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/page_scheduler.h"
#include "executor/partial_states.h"
#include "executor/plan_builder.h"
#include "executor/row_decoder.h"
#include "executor/single_row_group.h"
#include "executor/table_access.h"

namespace hbase_fdw {

// Totals over all loops.
struct ScanStatistics {
  ReadStatistics reads;
  uint64_t rows_from_files = 0;
  uint64_t rows_from_scanner = 0;
  uint64_t rows_sent = 0;
  uint64_t rows_handed_back = 0;
  std::map<plan::Page::ScannerReason, std::string> scanner_reasons;  // with a detail of each
};

// What a scan node reads, which EXPLAIN needs even if it never runs.
struct ScanSource {
  explicit ScanSource(const ForeignScanState* node);

  ScanSpec spec;
  Index range_index;
  TableMapping table;
  std::shared_ptr<Cluster> cluster;
};

class Scan {
 public:
  explicit Scan(ForeignScanState* node);

  // Leaves the node's scan slot empty at the end.
  void Next();
  // Drops the calls in flight. The next row is then the first of a new read.
  void Stop();

  [[nodiscard]] const ScanStatistics& statistics() const { return statistics_; }

 private:
  struct Condition {
    ExprState* state;
    ColumnSet columns;
    bool is_remote;
  };

  void PrepareConditions();
  void Start();
  bool NextPage();
  bool LoadRow(size_t row);
  void StoreGroup();

  ForeignScanState* node_;
  ExprContext* context_;
  ScanSource source_;
  ReadMark mark_;
  RemoteWork work_;
  RowDecoder decoder_;
  PlanBuilder plan_builder_;
  std::vector<Condition> conditions_;
  ColumnSet output_columns_;
  TupleTableSlot* row_slot_;

  SingleRowGroup* single_row_group_ = nullptr;  // only for an aggregate
  std::vector<NullableDatum> group_;

  ScanStatistics statistics_;
  std::optional<PageScheduler> scheduler_;
  plan::Page page_;
  PageRows rows_;
  PageGroups groups_;
  size_t next_row_ = 0;
  size_t next_group_ = 0;
};

}  // namespace hbase_fdw
