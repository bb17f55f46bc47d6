// The options that make up a codec, each read by itself.
#pragma once

#include <cstdint>
#include <optional>

#include "pg/charset.h"
#include "pg/options.h"
#include "pg/stored_forms.h"
#include "pg/time_format.h"

struct pg_tz;

namespace hbase_fdw {

// As the option `encoding` has it.
const char* EncodingName(plan::Encoding encoding);

// Each gives nothing, or null, if its option is not set, and throws if the value is invalid.
std::optional<plan::Encoding> EncodingOption(const Options& options);
std::optional<StoredAs> StoredAsOption(const Options& options);
std::optional<uint32_t> ColumnWidthOption(const Options& options);
std::optional<TimeFormat> FormatOption(const Options& options);
const Charset* CharsetOption(const Options& options);  // null for UTF-8 too
pg_tz* TimeZoneOption(const Options& options);

}  // namespace hbase_fdw
