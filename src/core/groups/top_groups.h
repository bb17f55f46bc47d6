// Picks out the merged groups that may be among the first few in an order, so that the rest need
// not be finalized and sorted. It lets through more than those, and never fewer.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <queue>

#include "core/groups/group_merger.h"
#include "core/groups/measure.h"

namespace hbase_fdw {

class TopGroups {
 public:
  struct Order {
    Measure measure;
    size_t index;  // of the distinct count or the state
    bool descending;
  };

  TopGroups(Order order, uint64_t wanted) : order_(order), wanted_(wanted) {}

  // False only if as many as are wanted, of the groups let through, surely come before this one.
  bool MayBeWanted(const MergedGroup& group);

 private:
  [[nodiscard]] std::optional<double> Estimate(const MergedGroup& group) const;

  Order order_;
  uint64_t wanted_;
  std::priority_queue<double> first_;  // the least ranks so far
};

}  // namespace hbase_fdw
