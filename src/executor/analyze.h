// ANALYZE. The regions count their rows, and then send each with one probability, so the sample is
// uniform however the keys are spread, and no more than the sample travels.
#pragma once

#include "pg/postgres.h"

extern "C" {
#include <foreign/fdwapi.h>
}

namespace hbase_fdw {

bool AnalyzeForeignTable(Relation relation, AcquireSampleRowsFunc* acquire,
                         BlockNumber* pages) noexcept;

}  // namespace hbase_fdw
