// The `binary` encoding: what Java's Bytes.toBytes writes, with times as epoch milliseconds.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/value.h"

namespace hbase_fdw {

// 0 if it varies.
uint32_t BinaryWidth(Kind kind);

// Both throw an Error that gives the cause alone; the caller knows the column and the row.
Value DecodeBinary(Kind kind, std::string_view bytes);
std::string EncodeBinary(Kind kind, const Value& value);

}  // namespace hbase_fdw
