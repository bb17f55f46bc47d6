// Moves rows to new keys, with every cell of their mapped families.
//
// The new row is written before the old one goes, so a failure can leave both but never neither.
#pragma once

#include <vector>

#include "executor/change_encoder.h"

namespace hbase_fdw {

// Returns, for each, whether it moved. It did not if the old row was changed meanwhile. Throws if a
// new key is taken.
std::vector<bool> MoveRows(WriteTarget& target, std::vector<RowChange> moves);

}  // namespace hbase_fdw
