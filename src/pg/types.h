// The SQL types that the wrapper can store and ship.
#pragma once

#include <optional>

#include "core/value.h"
#include "pg/postgres.h"

namespace hbase_fdw {

// Of a built-in type that regions can cast to. Does not call PostgreSQL.
std::optional<ValueType> BaseValueType(Oid type_id, int32 type_modifier = -1);

// Of any type that a column may have, other than a domain or an array.
std::optional<ValueType> ColumnValueType(Oid type_id, int32 type_modifier) noexcept;

// Of an expression's type, looking through domains. KIND_UNSPECIFIED if the type is not supported.
Kind KindOf(Oid type_id) noexcept;
Kind KindOfExpression(const void* expression) noexcept;

// Calls the type's input function.
Datum ParseLiteral(Oid type_id, const char* text, int32 type_modifier = -1) noexcept;

}  // namespace hbase_fdw
