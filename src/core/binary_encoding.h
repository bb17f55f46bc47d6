// The `binary` encoding: what Java's Bytes.toBytes writes. The other encodings build on it.
//
// The values are those of forms.h. These throw an Error that gives the cause alone.
#pragma once

#include <string>
#include <string_view>

#include "core/forms.h"

namespace hbase_fdw {

Value DecodeBinary(CodecForm form, std::string_view bytes);
std::string EncodeBinary(CodecForm form, const Value& value);

// An integer or float whose bytes sort as its value does: the sign bit is flipped, and in a
// negative float so is every other. There is one NaN, which comes last.
Value DecodeSortable(CodecForm form, std::string_view bytes);
std::string EncodeSortable(CodecForm form, const Value& value);

// The value with any NaN made the one that Java writes.
double WithJavaNaN(double number);

void CheckWidth(std::string_view bytes, size_t width);

// Every bit.
std::string Inverted(std::string_view bytes);

}  // namespace hbase_fdw
