// The bytes that one part of the row key may have, if a condition on its value is to hold.
//
// The ranges are of the part's own bytes, with no separator, in plain byte order. Each result is a
// superset, so it may always be Everything().
#pragma once

#include <cstdint>
#include <string_view>

#include "core/range_set.h"
#include "core/stored_type.h"

namespace hbase_fdw {

// How the order of a part's bytes follows that of its values. NULL is not considered.
enum class PartOrder : uint8_t {
  kNone,
  kAscending,       // for text, under a bytewise collation
  kDescending,      // likewise; of varying widths, only with FF after each value
  kNegativesLast,   // ascending within each sign, as two's complement is
  kNegativesFirst,  // descending within each sign: that, inverted
};
// Unless NarrowsByEquality, rows with equal values are not in the order of the later parts.
PartOrder OrderOfValues(const StoredType& stored);

// Whether equal values have equal bytes. The ranges rely on it, so where this is true of a
// `canonical` codec, whoever decodes must encode the value again, and refuse any other bytes.
//
// It is false where real keys spell a value in several ways: floats, with their two zeros; booleans
// as text, as Java's bytes, or DESC in Phoenix; and Phoenix's TIMESTAMP, whose nanoseconds round,
// unless the column declares a precision. Any spelling of these decodes, and the ranges cover all.
bool NarrowsByEquality(const StoredType& stored);

// Whether `<` can narrow this part. If so `=` can too, though perhaps only to a range.
bool NarrowsByOrder(const StoredType& stored);

// `part <comparison> value`, for a comparison other than NOT_EQUAL. Text is in UTF-8.
RangeSet PartsComparing(const StoredType& stored, plan::Function comparison, const Value& value);

// The text that a LIKE pattern has before any wildcard.
std::string LiteralStart(std::string_view pattern);

// This goes by the pattern's start, or by its end if the part is reversed.
RangeSet PartsLike(const StoredType& stored, std::string_view pattern);

}  // namespace hbase_fdw
