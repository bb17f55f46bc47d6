// The cost of a read, in PostgreSQL's units, in which a heap table's row costs about 0.02.
#pragma once

#include "planner/table_info.h"

namespace hbase_fdw {

inline constexpr Cost kRoundTripCost = 25;

// Regions work at once, and on columns, so a row costs less there than in a heap.
inline constexpr Cost kRegionRowCost = 0.004;
inline constexpr Cost kSentRowCost = 0.03;
// A plain scan or a Get sends every cell, each with its own copy of the key.
inline constexpr Cost kPlainRowCost = 0.2;

// Beyond the first round trip.
inline Cost ReadCost(const TableInfo& table, const ScanSpec& spec, double rows_sent) {
  if (!spec.FiltersRemotely()) return table.rows_read * kPlainRowCost;
  return table.rows_read * kRegionRowCost + rows_sent * kSentRowCost;
}

}  // namespace hbase_fdw
