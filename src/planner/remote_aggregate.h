// The aggregates that regions can start, and the state that PostgreSQL expects of each.
#pragma once

#include <cstdint>

#include "planner/remote_expression.h"

namespace hbase_fdw {

// N counts the inputs, and the sums are in numeric's serialized form unless said otherwise.
enum class StateFormat : uint8_t {
  kCount,             // int8
  kValue,             // of the argument's type
  kInt8Sum,           // int8
  kInt8Array,         // {N, sum}
  kFloat8Array,       // {N, and the accumulator's values}
  kIntervalSum,       // interval
  kIntervalArray,     // {sum, N as microseconds}
  kIntervalInternal,  // bytea: N, the sum's fields, and counts of infinities
  kIntegerInternal,   // bytea: N and the sums
  kNumericInternal,   // bytea: N, the sums, the largest scale and counts of NaN and infinities
};

struct RemoteAggregate {
  plan::Accumulator::Kind kind;
  StateFormat format;
  const RemoteExpression* argument;  // null for count(*)
  const RemoteExpression* filter;    // or null
  const RemoteExpression* second_argument = nullptr;
};

// Null if it must run locally; the translator then says why.
RemoteAggregate* TranslateAggregate(Translator& translator, const Aggref* aggregate) noexcept;

}  // namespace hbase_fdw
