// Runs a ForeignScan: returns the rows or groups of its pages, one at a time.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "executor/group_finisher.h"
#include "executor/partial_states.h"
#include "executor/scan_reader.h"
#include "executor/single_row_group.h"

namespace hbase_fdw {

class Scan {
 public:
  explicit Scan(ForeignScanState* node);

  // Leaves the node's scan slot empty at the end.
  void Next();
  // Drops the calls in flight. The next row is then the first of a new scan.
  void Stop();
  void End();
  // Whether the row in the scan slot still passes, now that a row joined to it has changed.
  bool Recheck();

  // For UPDATE and DELETE, which need a row's stored bytes too. Only before the first row.
  using RowListener = std::function<void(const PageRows&, size_t row, TupleTableSlot*)>;
  void Listen(RowListener on_row) { on_row_ = std::move(on_row); }
  void AlsoDecode(const ColumnNumbers& columns);
  [[nodiscard]] RowFields& fields() { return decoder_; }
  // Reads some of the same keys again.
  void RestartOn(RangeSet keys);

  [[nodiscard]] const ScanSource& source() const { return source_; }
  [[nodiscard]] const ScanStatistics& statistics() const { return reader_.statistics(); }
  [[nodiscard]] uint64_t bytes_spilled() const {
    return finisher_ ? finisher_->bytes_spilled() : 0;
  }

 private:
  bool NextPage();
  // These return whether the scan slot holds something that passed the conditions.
  bool LoadRow(size_t row);
  bool LoadGroup(size_t group);
  void StoreGroup(bool with_states);
  void FinishGroups();
  void ForgetRow();

  ForeignScanState* node_;
  ExprContext* context_;
  ScanSource source_;
  RemoteWork work_;
  RowDecoder decoder_;
  RowFilter filter_;
  ColumnSet output_columns_;
  ScanReader reader_;
  RowListener on_row_;

  // Where the scan returns only states, a row is decoded apart and becomes a group of its own.
  TupleTableSlot* row_slot_;
  SingleRowGroup* single_row_group_ = nullptr;
  std::vector<NullableDatum> group_;  // the keys, then the accumulators' states
  std::optional<GroupFinisher> finisher_;

  plan::Page page_;
  PageRows rows_;
  PageGroups groups_;
  size_t next_row_ = 0;
  size_t next_group_ = 0;
  int64_t copies_left_ = 0;  // of the last group
};

// Null under a plain EXPLAIN.
inline Scan* ScanOf(const ForeignScanState* node) { return static_cast<Scan*>(node->fdw_state); }

}  // namespace hbase_fdw
