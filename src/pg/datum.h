// Converts between PostgreSQL's Datums and the core's Values.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "core/value.h"
#include "pg/postgres.h"

namespace hbase_fdw {

// Applies the type modifier as an assignment would. Throws if the type cannot hold the value.
Datum ToDatum(Kind kind, const Value& value, int32 type_modifier = -1);

// Nothing for a numeric that is NaN or infinite. Strings live as long as the Datum, or as the
// current memory context.
std::optional<Value> FromDatum(Kind kind, Datum datum);

// A bytea or text with these bytes.
Datum BytesToDatum(std::string_view bytes);

// Throws unless PostgreSQL's text can hold these bytes.
void CheckText(std::string_view bytes);

}  // namespace hbase_fdw
