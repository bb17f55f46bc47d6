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

Datum IntegerSum(const Value& total) {
  const std::optional<int64_t> sum = std::get<Decimal>(total).ToInteger();
  if (!sum) RefuseMalformedPage("a sum of integers that is not a bigint");
  return Int64GetDatum(*sum);
}

template <class Field>
Field IntervalField(const Value& total) {
  const std::optional<int64_t> sum = std::get<Decimal>(total).ToInteger();
  if (!sum || !std::in_range<Field>(*sum)) {
    throw Error(sqlstate::kDatetimeFieldOverflow, "interval out of range");
  }
  return static_cast<Field>(*sum);
}

IntervalValue IntervalSum(std::span<const Value> sums) {
  return {IntervalField<int32_t>(sums[0]), IntervalField<int32_t>(sums[1]),
          IntervalField<int64_t>(sums[2])};
}

// As interval_avg_serialize writes it. Regions have no infinite intervals to count.
Datum InternalIntervalState(int64_t count, IntervalValue sum) {
  std::string bytes;
  AppendBigEndian(bytes, count);
  AppendBigEndian(bytes, sum.microseconds);
  AppendBigEndian(bytes, sum.days);
  AppendBigEndian(bytes, sum.months);
  bytes.append(2 * sizeof(int64), '\0');
  return BytesToDatum(bytes);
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

Datum FloatState(int64_t count, std::span<const Value> sums) {
  std::array<Datum, 6> elements{Float8GetDatum(static_cast<double>(count))};
  for (size_t i = 0; i < sums.size(); ++i) {
    elements.at(i + 1) = ToDatum(Type::FLOAT8, sums[i]);
  }
  return ArrayOf(FLOAT8OID, std::span(elements).first(1 + sums.size()));
}

// As numeric.c's serialization functions write it.
Datum InternalState(StateFormat format, int64_t count, std::span<const Value> sums) {
  // PostgreSQL reads an integer's sums into 128 bits without checking that they fit.
  constexpr int kMaxIntegerWeight = 8;
  static std::string bytes;  // kept, since this runs for every state
  bytes.clear();
  AppendBigEndian(bytes, count);
  for (const Value& value : sums) {
    const auto& sum = std::get<Decimal>(value);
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

// `values` are those of the accumulator's State, and are not looked at if the count is 0.
NullableDatum BuildState(const RemoteAggregate& aggregate, int64_t count,
                         std::span<const Value> values) {
  if (aggregate.format == StateFormat::kCount) return {Int64GetDatum(count), false};
  // Every other combine function takes NULL for no input.
  if (count == 0) return {0, true};

  switch (aggregate.format) {
    case StateFormat::kValue:
      return {ToDatum(aggregate.argument->type.kind, values[0]), false};
    case StateFormat::kInt8Sum:
      return {IntegerSum(values[0]), false};
    case StateFormat::kInt8Array:
      return {ArrayOf(INT8OID, std::array{Int64GetDatum(count), IntegerSum(values[0])}), false};
    case StateFormat::kFloat8Array:
      return {FloatState(count, values), false};
    case StateFormat::kIntervalSum:
      return {ToDatum(Type::INTERVAL, IntervalSum(values)), false};
    case StateFormat::kIntervalInternal:
      return {InternalIntervalState(count, IntervalSum(values)), false};
    case StateFormat::kIntervalArray: {
      const Datum inputs = ToDatum(Type::INTERVAL, IntervalValue{.microseconds = count});
      const Datum sum = ToDatum(Type::INTERVAL, IntervalSum(values));
      return {ArrayOf(INTERVALOID, std::array{sum, inputs}), false};
    }
    default:
      return {InternalState(aggregate.format, count, values), false};
  }
}

// Whether its State has one value, of an integer and perhaps a scale, and merges by a MergeRule.
bool MayBeNarrow(const RemoteAggregate& aggregate) {
  if (aggregate.kind != Accumulator::MIN && aggregate.kind != Accumulator::MAX) {
    return aggregate.kind == Accumulator::EXACT_SUM;
  }
  const Kind kind = aggregate.argument->type.kind;
  return !IsFloat(kind) && !IsString(kind) && kind != Type::INTERVAL;
}

}  // namespace

NullableDatum PartialState(const RemoteAggregate& aggregate, NarrowState state) {
  const bool is_numeric = aggregate.kind == Accumulator::EXACT_SUM ||
                          (aggregate.argument && aggregate.argument->type.kind == Type::NUMERIC);
  const auto scale = static_cast<int32_t>(state.scale);
  const Value value = is_numeric ? Value(Decimal::FromUnscaled(state.value, scale)) : state.value;
  return BuildState(aggregate, static_cast<int64_t>(state.count), {&value, 1});
}

PageGroups::PageGroups(const plan::Groups& groups, const RemoteWork& work) : size_(groups.count()) {
  if (size_ == 0) return;
  const int accumulators = list_length(work.accumulators);
  if (groups.keys_size() != list_length(work.group_keys) ||
      groups.states_size() != accumulators + list_length(work.bit_set_keys)) {
    RefuseMalformedPage("groups of the wrong shape");
  }
  // No column would bound the count, so a few bytes could claim billions.
  if (groups.keys().empty() && groups.states().empty() && size_ > 1) {
    RefuseMalformedPage("several groups without keys");
  }
  for (int i = 0; i < groups.keys_size(); ++i) {
    const Kind kind = Nth<RemoteExpression>(work.group_keys, i)->type.kind;
    keys_.push_back({kind, VectorReader(groups.keys(i), kind, size_)});
  }
  for (int i = 0; i < list_length(work.bit_set_keys); ++i) {
    const plan::State& state = groups.states(accumulators + i);
    if (state.values_size() != 1) RefuseMalformedPage("a state of the wrong shape");
    keys_[list_nth_int(work.bit_set_keys, i)].bit_sets.emplace(state.values(0), Type::INT8, size_);
  }
  for (int i = 0; i < accumulators; ++i) {
    const auto* aggregate = Nth<RemoteAggregate>(work.accumulators, i);
    State state{aggregate, &groups.states(i), {}, MayBeNarrow(*aggregate)};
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
  for (size_t i = 0; i < states_.size(); ++i) *output++ = StateOf(i, group);
}

NarrowStates PageGroups::NarrowStatesOf(size_t accumulator) const {
  const State& state = states_[accumulator];
  return {state.message->counts().data(),
          state.values.empty() ? std::nullopt : std::optional(state.values.front().parts()),
          state.may_be_narrow};
}

NullableDatum PageGroups::StateOf(size_t accumulator, size_t group) const {
  const State& state = states_[accumulator];
  const auto count = static_cast<int64_t>(state.message->counts(static_cast<int>(group)));
  if (count < 0) RefuseMalformedPage("a count that is out of range");
  values_.clear();
  for (size_t i = 0; count > 0 && i < state.values.size(); ++i) {
    std::optional<Value> value = state.values[i][group];
    if (!value) RefuseMalformedPage("a state with inputs but no value");
    values_.push_back(std::move(*value));
  }
  return BuildState(*state.aggregate, count, values_);
}

}  // namespace hbase_fdw
