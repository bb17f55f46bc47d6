// The sizes of writes, and what HBase allows.
#pragma once

#include <cstddef>
#include <string>

#include "client/row_write.h"

namespace hbase_fdw {

// A region tests each cell of the row against each of these, while it holds the row's lock.
inline constexpr size_t kMaxExpectedCells = 1000;

size_t RowBytes(const RowWrite& row);

// Throws an Error that names the row, if HBase would refuse it.
void CheckLimits(const std::string& table, const RowWrite& row);

}  // namespace hbase_fdw
