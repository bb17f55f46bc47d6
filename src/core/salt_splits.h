// Where to split a new table whose keys start with a salt.
#pragma once

#include <string>
#include <vector>

#include "core/row_key.h"

namespace hbase_fdw {

// A region for each bucket, or for each run of them if they are many. None if there is no salt.
std::vector<std::string> SplitsBetweenBuckets(const RowKeyLayout& layout);

}  // namespace hbase_fdw
