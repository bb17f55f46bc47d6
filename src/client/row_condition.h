// The two forms in which HBase takes the condition of a write.
#pragma once

#include "client/filter.h"
#include "client/row_write.h"

namespace hbase_fdw {

// HBase's test of one cell reads only that column, but takes an empty cell for a missing one. This
// is null if that will not do.
const ExpectedCell* OnlyCellOf(const RowCondition& condition);

// It leaves some cell of the row exactly if the condition holds, and as few as it can. It is always
// a FilterList.
Filter FilterOf(const RowCondition& condition);

}  // namespace hbase_fdw
