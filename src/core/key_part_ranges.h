// The bytes that one part of the row key may have, if a condition on its value is to hold.
//
// Each result is a superset, so it may always be Everything(). It relies on equal values having
// equal bytes in a key, which decoding enforces.
#pragma once

#include <string_view>

#include "core/range_set.h"
#include "core/row_key.h"
#include "core/value.h"

namespace hbase_fdw {

// Whether `=`, and whether `<`, can narrow this part at all.
bool NarrowsByEquality(const KeyPiece& piece);
bool NarrowsByOrder(const KeyPiece& piece);

// `part <comparison> value`, for a comparison other than NOT_EQUAL.
RangeSet PartsComparing(const KeyPiece& piece, plan::Function comparison, const Value& value);

RangeSet PartsLike(const KeyPiece& piece, std::string_view pattern);

}  // namespace hbase_fdw
