#include "executor/partial_states.h"

#include <array>
#include <string>
#include <utility>

#include "client/bytes.h"
#include "pg/datum.h"
#include "pg/guard.h"

extern "C" {
#include <datatype/timestamp.h>
#include <utils/array.h>
}

namespace hbase_fdw {
namespace {

using plan::Accumulator;
using plan::Type;

// The kind of each vector in an accumulator's State.
std::vector<Kind> KindsOf(const RemoteAggregate& aggregate) {
  switch (aggregate.kind) {
    case Accumulator::COUNT:
      return {};
    case Accumulator::EXACT_SUM:
      return {Type::NUMERIC};
    case Accumulator::EXACT_SQUARES:
      return {Type::NUMERIC, Type::NUMERIC};
    case Accumulator::FLOAT_MOMENTS:
      return {Type::FLOAT8, Type::FLOAT8};
    case Accumulator::FLOAT_REGRESSION:
      return {Type::FLOAT8, Type::FLOAT8, Type::FLOAT8, Type::FLOAT8, Type::FLOAT8};
    case Accumulator::INTERVAL_SUM:
      return {Type::NUMERIC, Type::NUMERIC, Type::NUMERIC};
    default:
      return {aggregate.argument->type.kind};
  }
}

Value ValueAt(const VectorReader& values, size_t group) {
  std::optional<Value> value = values[group];
  if (!value) RefuseMalformedPage("a state with inputs but no value");
  return std::move(*value);
}

Datum IntegerSum(const VectorReader& sums, size_t group) {
  const std::optional<int64_t> sum = std::get<Decimal>(ValueAt(sums, group)).ToInteger();
  if (!sum) RefuseMalformedPage("a sum of integers that is not a bigint");
  return Int64GetDatum(*sum);
}

template <class Field>
Field IntervalField(const VectorReader& sums, size_t group) {
  const std::optional<int64_t> sum = std::get<Decimal>(ValueAt(sums, group)).ToInteger();
  if (!sum || !std::in_range<Field>(*sum)) {
    throw Error(sqlstate::kDatetimeFieldOverflow, "interval out of range");
  }
  return static_cast<Field>(*sum);
}

Datum IntervalSum(std::span<const VectorReader> sums, size_t group) {
  return ToDatum(Type::INTERVAL, IntervalValue{IntervalField<int32_t>(sums[0], group),
                                               IntervalField<int32_t>(sums[1], group),
                                               IntervalField<int64_t>(sums[2], group)});
}

// Of int8, float8 or interval.
Datum ArrayOf(Oid type, std::span<const Datum> elements) {
  const bool is_interval = type == INTERVALOID;
  return CallPostgres([&]() noexcept {
    return PointerGetDatum(construct_array(const_cast<Datum*>(elements.data()),
                                           static_cast<int>(elements.size()), type,
                                           is_interval ? sizeof(Interval) : sizeof(int64),
                                           !is_interval && FLOAT8PASSBYVAL, TYPALIGN_DOUBLE));
  });
}

Datum FloatState(int64_t count, std::span<const VectorReader> sums, size_t group) {
  std::array<Datum, 6> elements{Float8GetDatum(static_cast<double>(count))};
  for (size_t i = 0; i < sums.size(); ++i) {
    elements.at(i + 1) = ToDatum(Type::FLOAT8, ValueAt(sums[i], group));
  }
  return ArrayOf(FLOAT8OID, std::span(elements).first(1 + sums.size()));
}

// As numeric.c's serialization functions write it.
Datum InternalState(StateFormat format, int64_t count, std::span<const VectorReader> sums,
                    size_t group) {
  // PostgreSQL reads an integer's sums into 128 bits without checking that they fit.
  constexpr int kMaxIntegerWeight = 8;
  static std::string bytes;  // kept, since this runs for every state
  bytes.clear();
  AppendBigEndian(bytes, count);
  for (const VectorReader& values : sums) {
    const Decimal sum = std::get<Decimal>(ValueAt(values, group));
    if (format == StateFormat::kIntegerInternal &&
        (sum.scale != 0 || sum.weight > kMaxIntegerWeight)) {
      RefuseMalformedPage("a sum of integers that is out of range");
    }
    for (const int32_t field : {static_cast<int32_t>(sum.digits.size()), sum.weight,
                                sum.negative ? 0x4000 : 0, sum.scale}) {
      AppendBigEndian(bytes, field);
    }
    for (const int16_t digit : sum.digits) AppendBigEndian(bytes, digit);
  }
  // Only a moving window needs the largest scale and its count. Regions hand back NaN and both
  // infinities, so those three counts are zero too.
  if (format == StateFormat::kNumericInternal)
    bytes.append(sizeof(int32) + 4 * sizeof(int64), '\0');
  return BytesToDatum(bytes);
}

}  // namespace

PageGroups::PageGroups(const plan::Groups& groups, const RemoteWork& work) : size_(groups.count()) {
  if (size_ == 0) return;
  if (groups.keys_size() != list_length(work.group_keys) ||
      groups.states_size() != list_length(work.accumulators)) {
    RefuseMalformedPage("groups of the wrong shape");
  }
  for (int i = 0; i < groups.keys_size(); ++i) {
    const Kind kind = Nth<RemoteExpression>(work.group_keys, i)->type.kind;
    keys_.push_back({kind, VectorReader(groups.keys(i), kind, size_)});
  }
  for (int i = 0; i < groups.states_size(); ++i) {
    State state{Nth<RemoteAggregate>(work.accumulators, i), &groups.states(i), {}};
    const std::vector<Kind> kinds = KindsOf(*state.aggregate);
    if (std::cmp_not_equal(state.message->counts_size(), size_) ||
        std::cmp_not_equal(state.message->values_size(), kinds.size())) {
      RefuseMalformedPage("a state of the wrong shape");
    }
    for (int j = 0; j < state.message->values_size(); ++j) {
      state.values.emplace_back(state.message->values(j), kinds[j], size_);
    }
    states_.push_back(std::move(state));
  }
}

void PageGroups::Read(size_t group, std::span<NullableDatum> outputs) const {
  auto output = outputs.begin();
  for (const Key& key : keys_) {
    const std::optional<Value> value = key.values[group];
    *output++ = {value ? ToDatum(key.kind, *value) : 0, !value};
  }
  for (const State& state : states_) *output++ = BuildState(state, group);
}

NullableDatum PageGroups::BuildState(const State& state, size_t group) {
  const auto count = static_cast<int64_t>(state.message->counts(static_cast<int>(group)));
  const StateFormat format = state.aggregate->format;
  if (count < 0) RefuseMalformedPage("a count that is out of range");
  if (format == StateFormat::kCount) return {Int64GetDatum(count), false};
  // Every other combine function takes NULL for no input.
  if (count == 0) return {0, true};

  const VectorReader& first = state.values.front();
  switch (format) {
    case StateFormat::kValue:
      return {ToDatum(state.aggregate->argument->type.kind, ValueAt(first, group)), false};
    case StateFormat::kInt8Sum:
      return {IntegerSum(first, group), false};
    case StateFormat::kInt8Array:
      return {ArrayOf(INT8OID, std::array{Int64GetDatum(count), IntegerSum(first, group)}), false};
    case StateFormat::kFloat8Array:
      return {FloatState(count, state.values, group), false};
    case StateFormat::kIntervalSum:
      return {IntervalSum(state.values, group), false};
    case StateFormat::kIntervalArray: {
      const Datum inputs = ToDatum(Type::INTERVAL, IntervalValue{.microseconds = count});
      return {ArrayOf(INTERVALOID, std::array{IntervalSum(state.values, group), inputs}), false};
    }
    default:
      return {InternalState(format, count, state.values, group), false};
  }
}

}  // namespace hbase_fdw
