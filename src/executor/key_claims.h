// Creates rows only where their keys are free.
//
// HBase cannot make a write depend on a row's absence, but it can on one cell's. So a look-up finds
// the keys that are taken, and each other row is written with a marker, on condition that the
// marker is missing. That is atomic among such writes, though not against plain Puts.
#pragma once

#include <string>
#include <vector>

#include "executor/table_writes.h"

namespace hbase_fdw {

// For each row, whether neither HBase nor an earlier one of these has its key.
std::vector<bool> FindFreeKeys(WriteTarget& target, const std::vector<RowWrite>& rows);

// For each row, whether it was written. It was not if another session got there first.
std::vector<bool> ClaimKeys(WriteTarget& target, std::vector<RowWrite> rows);

// Throws for the first of the keys whose flag is false, if any is.
void RefuseTakenKeys(const TableMapping& table, const std::vector<std::string>& keys,
                     const std::vector<bool>& are_free);

std::vector<std::string> KeysOf(const std::vector<RowWrite>& rows);

}  // namespace hbase_fdw
