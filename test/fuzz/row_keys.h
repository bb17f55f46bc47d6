// Fuzzes the templates of row keys, and the splitting of keys by them.
#pragma once

#include "fuzzing.h"

namespace hbase_fdw::fuzz {

void SplitByTemplate(Choices& choices);

}  // namespace hbase_fdw::fuzz
