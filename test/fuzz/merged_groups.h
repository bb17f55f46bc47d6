// Merges a page's groups as the executor does, and checks the outcome against a plain map.
#pragma once

#include <span>

#include "core/vector.h"
#include "fuzzing.h"

namespace hbase_fdw::fuzz {

// The readers have `count` values each, of kinds that are equal only when their bytes are.
void MergeGroups(Choices& choices, std::span<const VectorReader> keys, const VectorReader& distinct,
                 const VectorReader* bits, size_t count);

}  // namespace hbase_fdw::fuzz
