// The columns that come from the JSON of one of OpenTSDB's annotations.
#pragma once

#include <cstdint>
#include <string_view>

#include "pg/column_source.h"
#include "pg/postgres.h"

namespace hbase_fdw {

// `hour` is that of its row, in milliseconds. Throws an Error that gives the cause alone.
NullableDatum AnnotationField(Source source, std::string_view json, int64_t hour);

}  // namespace hbase_fdw
