// Reads a page without the Endpoint: by a plain scan, or by look-ups.
#pragma once

#include <cstddef>

#include "client/cluster.h"
#include "core/page_builder.h"
#include "core/page_order.h"
#include "core/range_queue.h"
#include "core/read_request.h"
#include "core/stock_filters.h"

namespace hbase_fdw {

// It must outlive the calls that it starts.
class PlainReader {
 public:
  // It may wait for HBase.
  PlainReader(Cluster& cluster, const ReadRequest& request, Stage stage);

  // As in PageSource.
  [[nodiscard]] size_t RangesPerCall(const RangeQueue& ranges, const PageOrder& order) const;
  CallPointer<PageReply> Start(const Region& region, const RangeQueue& ranges,
                               const PageOrder& order);

 private:
  [[nodiscard]] bool IsLookup(const KeyRange& range) const;
  CallPointer<RowPage> StartLookups(const Region& region, const RangeQueue& ranges);
  CallPointer<RowPage> StartScan(const Region& region, const RangeQueue& ranges,
                                 const PageOrder& order);
  void NoteSize(const RowPage& rows, size_t row_count);

  Transport& transport_;
  const ReadRequest& request_;
  const PlainSelections selections_;
  PageBuilder builder_;
  // HBase does not limit a batch of look-ups by size, so their number goes by the rows seen so far.
  size_t expected_row_bytes_;
  int caching_scans_left_;
};

}  // namespace hbase_fdw
