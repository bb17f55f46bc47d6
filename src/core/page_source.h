// Asks one region for one page: through the Endpoint, or by a plain scan or look-ups, whose rows
// it presents as a page in which every row was handed back.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "client/region_map.h"
#include "client/transport.h"
#include "core/range_queue.h"
#include "core/read_request.h"
#include "plan.pb.h"

namespace hbase_fdw {

struct PageOrder {
  bool use_endpoint = false;
  uint32_t rows = 0;
  uint32_t bytes = 0;
  bool is_long_read = false;  // an earlier page did not reach the end of these ranges
};

// It must outlive the calls that it starts.
class PageSource {
 public:
  PageSource(Transport& transport, const ReadRequest& request);

  // How many of the first ranges one call can take on.
  [[nodiscard]] size_t RangesPerCall(const RangeQueue& ranges, const PageOrder& order) const;

  // The ranges lie in the region. The page's status is OK or UNSUPPORTED.
  CallPointer<plan::Page> Start(const Region& region, const RangeQueue& ranges,
                                const PageOrder& order);

 private:
  [[nodiscard]] bool IsLookup(const KeyRange& range) const;
  [[nodiscard]] std::string EncodeRequest(const RangeQueue& ranges, const PageOrder& order) const;
  CallPointer<RowPage> StartPlainRead(const Region& region, const RangeQueue& ranges,
                                      const PageOrder& order);
  plan::Page ToPage(const RowPage& rows, const KeyRange& span);

  Transport& transport_;
  const ReadRequest& request_;
  const std::string serialized_plan_;
  const std::vector<std::string> families_;
  // HBase does not limit a batch of look-ups by size, so their number goes by the rows seen so far.
  size_t expected_row_bytes_;
};

}  // namespace hbase_fdw
