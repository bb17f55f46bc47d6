#include "core/vector.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "client/error.h"

namespace hbase_fdw {
namespace {

using plan::Type;

template <class Size>
void ExpectCount(Size found, size_t count) {
  if (std::cmp_not_equal(found, count)) RefuseMalformedPage("a column of the wrong length");
}

}  // namespace

void RefuseMalformedPage(std::string_view what) {
  throw Error(sqlstate::kProtocolViolation, "a region sent a malformed page",
              fmt::format("It has {}.", what),
              "Attach the coprocessor jar that came with this version of the extension.");
}

StringsReader::StringsReader(const plan::Strings& strings, size_t count) : strings_(&strings) {
  ExpectCount(strings.lengths_size(), count);
  offsets_.reserve(count + 1);
  size_t offset = 0;
  for (const int32_t length : strings.lengths()) {
    offsets_.push_back(offset);
    offset += std::max(length, 0);
  }
  offsets_.push_back(offset);
  ExpectCount(strings.data().size(), offset);
}

VectorReader::VectorReader(const plan::Vector& vector, Kind kind, size_t count)
    : vector_(&vector), kind_(kind) {
  if (!vector.nulls().empty()) ExpectCount(vector.nulls().size(), count);
  if (IsFloat(kind)) {
    ExpectCount(vector.floats_size(), count);
  } else if (!IsString(kind)) {
    ExpectCount(vector.integers_size(), count);
  }
  if (kind == Type::NUMERIC) ExpectCount(vector.scales_size(), count);
  if (kind == Type::INTERVAL) {
    ExpectCount(vector.months_size(), count);
    ExpectCount(vector.days_size(), count);
  }
  if (IsString(kind) || vector.strings().lengths_size() != 0) {
    strings_ = StringsReader(vector.strings(), count);
  }
}

VectorReader::Parts VectorReader::parts() const {
  const std::string& data = vector_->strings().data();
  return {IsString(kind_),
          vector_->nulls().empty() ? nullptr : vector_->nulls().data(),
          strings_.offsets_.empty() ? nullptr : strings_.offsets_.data(),
          data.data(),
          data.data() + data.size(),
          vector_->integers().data(),
          kind_ == Type::NUMERIC ? vector_->scales().data() : nullptr};
}

std::optional<Value> VectorReader::operator[](size_t index) const {
  const Parts all = parts();
  if (all.IsNull(index)) return std::nullopt;
  const int at = static_cast<int>(index);
  if (IsFloat(kind_)) return vector_->floats(at);
  if (IsString(kind_)) return all.StringAt(index);
  if (kind_ == Type::INTERVAL) {
    return IntervalValue{vector_->months(at), vector_->days(at), vector_->integers(at)};
  }
  if (kind_ != Type::NUMERIC) return vector_->integers(at);

  const auto scale = static_cast<int32_t>(
      std::min<uint32_t>(vector_->scales(at), std::numeric_limits<int32_t>::max()));
  return all.IsWide(index) ? Decimal::FromUnscaled(all.StringAt(index), scale)
                           : Decimal::FromUnscaled(vector_->integers(at), scale);
}

std::vector<Value> NonNullValues(const plan::Expression& constant) {
  const size_t count = constant.constant().nulls().size();
  const VectorReader reader(constant.constant(), constant.type().kind(), count);
  std::vector<Value> values;
  for (size_t i = 0; i < count; ++i) {
    if (std::optional<Value> value = reader[i]) values.push_back(std::move(*value));
  }
  return values;
}

void AppendString(plan::Strings& strings, std::optional<std::string_view> bytes) {
  strings.add_lengths(bytes ? static_cast<int32_t>(bytes->size()) : -1);
  if (bytes) strings.mutable_data()->append(*bytes);
}

void AppendValue(plan::Vector& vector, Kind kind, const std::optional<Value>& value) {
  vector.mutable_nulls()->push_back(value ? 0 : 1);
  if (IsFloat(kind)) {
    vector.add_floats(value ? std::get<double>(*value) : 0);
  } else if (IsString(kind)) {
    AppendString(*vector.mutable_strings(), value ? std::get<std::string_view>(*value) : "");
  } else if (kind == Type::INTERVAL) {
    const IntervalValue interval = value ? std::get<IntervalValue>(*value) : IntervalValue{};
    vector.add_months(interval.months);
    vector.add_days(interval.days);
    vector.add_integers(interval.microseconds);
  } else if (kind != Type::NUMERIC) {
    vector.add_integers(value ? std::get<int64_t>(*value) : 0);
  } else {
    const Decimal decimal = value ? std::get<Decimal>(*value) : Decimal{};
    const std::string unscaled = decimal.Unscaled();
    uint64_t narrow = decimal.negative ? ~uint64_t{0} : 0;
    for (const char byte : unscaled) narrow = narrow << 8U | static_cast<uint8_t>(byte);
    const bool is_wide = unscaled.size() > sizeof(narrow);
    vector.add_integers(is_wide ? 0 : static_cast<int64_t>(narrow));
    vector.add_scales(decimal.scale);
    AppendString(*vector.mutable_strings(), is_wide ? unscaled : "");
  }
}

}  // namespace hbase_fdw
