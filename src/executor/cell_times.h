// Keeps a change from being hidden by a cell that is stamped later than the server's clock.
#pragma once

#include <cstdint>
#include <string_view>

#include "client/row_write.h"
#include "pg/table_mapping.h"

namespace hbase_fdw {

// Of the bytes of a TIMESTAMP part. A missing cell is older than any.
int64_t TimestampIn(std::string_view bytes);

// Gives the write a timestamp that takes effect over a stored cell's, if the server's might not.
// Throws if there is none that would do no harm.
void Outrank(const TableMapping& table, int64_t stored, CellWrite& write);

}  // namespace hbase_fdw
