#include "core/number_part_ranges.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <utility>

#include "core/codec.h"
#include "core/comparison.h"
#include "core/form_conversion.h"
#include "core/forms.h"
#include "core/time_layout.h"

namespace hbase_fdw {
namespace {

using plan::Codec;
using plan::Type;

// Both ends are included.
struct Interval {
  Wide low = std::numeric_limits<int64_t>::min();
  Wide high = std::numeric_limits<int64_t>::max();

  [[nodiscard]] Interval Within(Wide smallest, Wide largest) const {
    return {std::max(low, smallest), std::min(high, largest)};
  }
  [[nodiscard]] bool IsEmpty() const { return low > high; }
};

Interval IntervalComparing(plan::Function comparison, Wide value) {
  const int step = AdmitsEqual(comparison) ? 0 : 1;
  Interval interval;
  if (!AdmitsLess(comparison)) interval.low = value + step;
  if (!AdmitsGreater(comparison)) interval.high = value - step;
  return interval;
}

// The stored form may have room for more, but those values do not decode.
Interval WithinType(Kind kind, Interval interval) {
  if (kind == Type::INT2) return interval.Within(INT16_MIN, INT16_MAX);
  return kind == Type::INT4 ? interval.Within(INT32_MIN, INT32_MAX) : interval;
}

// The bytes of a stretch, from those of its two ends.
KeyRange Between(const StoredType& stored, const Value& one_end, const Value& other_end) {
  std::string first = EncodeForm(stored, one_end);
  std::string last = EncodeForm(stored, other_end);
  if (last < first) std::swap(first, last);
  // An OrderedBytes value has no fixed width that would tell where the next part begins.
  const bool ends_itself = stored.codec.encoding() == plan::ENCODING_ORDERED && first != last;
  return {std::move(first), ends_itself ? StartingWith(last).stop : KeyAfter(last)};
}

// In microseconds, the midnights of the days.
Interval Midnights(const plan::TimeZone* zone, Interval days) {
  days = days.Within(std::numeric_limits<int32_t>::min(), std::numeric_limits<int32_t>::max());
  if (days.IsEmpty()) return days;
  const auto midnight = [&](Wide wide_day, int slack) {
    const auto day = static_cast<int64_t>(wide_day);
    return Wide{Midnight(zone, day).value_or((day + slack) * kSecondsPerDay)} * kMicrosPerSecond;
  };
  return {midnight(days.low, -1), midnight(days.high, 1)};
}

// The values whose form has room for them, before any `from_max`.
Interval Storable(const Codec& codec) {
  Interval interval{-Wide{LargestInteger(codec.form())} - 1, LargestInteger(codec.form())};
  if (codec.non_negative()) {
    interval.low = codec.form() == Codec::MILLIS_AND_NANOS ? -kMicrosFrom1970To2000 : 0;
  }
  if (!IsSpeltNumber(Type::INT8, codec)) return interval;
  if (codec.from_max()) interval = {0, LargestSpeltFromMax(codec)};
  if (codec.width() == 0) return interval;
  Wide limit = 1;
  for (uint32_t i = 0; i < std::min(codec.width(), kDigitsOfMax + 1); ++i) limit *= 10;
  // A minus sign takes the place of a digit.
  return codec.from_max() ? interval.Within(FromMax(0) - (limit - 1), interval.high)
                          : interval.Within(1 - limit / 10, limit - 1);
}

// The whole milliseconds in which a time that rounds into the interval may lie.
RangeSet RoundedTimestampRanges(const StoredType& stored, Interval micros) {
  --micros.low;
  const Interval storable = Storable(stored.codec);
  micros = micros.Within(storable.low, storable.high);
  if (micros.IsEmpty()) return {};
  const auto millis = [&](Wide end) {
    return EncodeForm(stored, static_cast<int64_t>(end)).substr(0, sizeof(int64_t));
  };
  const auto [first, last] = std::minmax({millis(micros.low), millis(micros.high)});
  return {{first, StartingWith(last).stop}};
}

RangeSet RangesOfCounts(const StoredType& stored, Interval counts) {
  const Codec& codec = stored.codec;
  const Interval storable = Storable(codec);
  counts = counts.Within(storable.low, storable.high);
  const Wide split = SortsAcrossZero(codec) && !codec.from_max() ? counts.low : 0;
  RangeSet ranges;
  for (const Interval half :
       {counts.Within(counts.low, split - 1), counts.Within(split, counts.high)}) {
    if (half.IsEmpty()) continue;
    const auto end = [&](Wide count) {
      return codec.from_max() ? FromMax(static_cast<int64_t>(count)) : static_cast<int64_t>(count);
    };
    const int64_t low = end(half.low);
    const int64_t high = end(half.high);
    ranges.push_back(HoldsCharacters(stored)
                         ? Between(stored, std::to_string(low), std::to_string(high))
                         : Between(stored, low, high));
  }
  return Union(std::move(ranges));
}

// The floats that a comparison admits, but for NaN. It is empty if `low` is the greater.
template <class Float>
std::pair<double, double> FloatInterval(plan::Function comparison, double value) {
  constexpr Float kInfinity = std::numeric_limits<Float>::infinity();
  const bool is_strict = !AdmitsEqual(comparison);
  // NaN is above every other value.
  if (std::isnan(value))
    return AdmitsLess(comparison) ? std::pair(-kInfinity, kInfinity)
                                  : std::pair<Float, Float>(1, 0);
  if (is_strict && value == (AdmitsLess(comparison) ? -kInfinity : kInfinity)) return {1, 0};
  auto low = static_cast<Float>(value);
  auto high = low;
  if (low < value || (is_strict && low == value)) low = std::nextafter(low, kInfinity);
  if (high > value || (is_strict && high == value)) high = std::nextafter(high, -kInfinity);
  return {AdmitsLess(comparison) ? -kInfinity : low, AdmitsGreater(comparison) ? kInfinity : high};
}

// What a clock shows can go back, so this takes the extremes of the offsets that are near.
Interval LocalTimes(const plan::TimeZone& zone, Interval instants) {
  const auto offset = [&](Wide micros, int direction) {
    const auto seconds = static_cast<int64_t>(FloorDivide(micros, kMicrosPerSecond));
    const std::optional<int32_t> own = OffsetAt(&zone, seconds);
    const std::optional<int32_t> inner = OffsetAt(&zone, seconds - direction * kSecondsPerDay);
    if (!own || !inner) return direction * kSecondsPerDay;
    if (instants.low == instants.high) return int64_t{*own};
    return int64_t{direction < 0 ? std::min(*own, *inner) : std::max(*own, *inner)};
  };
  return {instants.low + offset(instants.low, -1) * kMicrosPerSecond,
          instants.high + offset(instants.high, 1) * kMicrosPerSecond};
}

}  // namespace

bool SortsAcrossZero(const Codec& codec) {
  return codec.form() != Codec::TEXT &&
         (codec.encoding() == plan::ENCODING_ORDERED ||
          (codec.encoding() == plan::ENCODING_PHOENIX && !codec.non_negative()));
}

RangeSet CountsComparing(const StoredType& stored, plan::Function comparison, const Value& value) {
  if (const auto* decimal = std::get_if<Decimal>(&value)) {
    const std::optional<int64_t> nearest = decimal->Rounded();
    if (!decimal->ToInteger()) {
      if (comparison == plan::EQUAL) return {};
      if (!nearest) return Everything();
      comparison = OrEqual(comparison);
    }
    return CountsComparing(stored, comparison, *nearest);
  }
  Interval interval =
      WithinType(stored.type.kind, IntervalComparing(comparison, std::get<int64_t>(value)));
  if (!IsDateOrTimestamp(stored.type.kind)) return RangesOfCounts(stored, interval);
  if (stored.type.kind == Type::DATE) interval = Midnights(stored.time_zone, interval);
  if (interval.IsEmpty()) return {};
  if (!NarrowsByEquality(stored)) return RoundedTimestampRanges(stored, interval);
  const Epoch epoch(stored.codec);
  interval = {epoch.CountAtOrAfter(interval.low), epoch.CountAtOrBefore(interval.high)};
  // Where the zone's table is silent, even one day has several counts.
  if (!NarrowsByOrder(stored) && interval.low < interval.high) return Everything();
  return RangesOfCounts(stored, interval);
}

RangeSet FloatsComparing(const StoredType& stored, plan::Function comparison, double value) {
  const auto [low, high] = stored.codec.form() == Codec::FLOAT32
                               ? FloatInterval<float>(comparison, value)
                               : FloatInterval<double>(comparison, value);
  RangeSet ranges;
  const double negative_low = low == 0 || stored.codec.non_negative() ? -0.0 : low;
  if (low <= 0 && negative_low <= high) {
    ranges.push_back(Between(stored, negative_low, high >= 0 ? -0.0 : high));
  }
  if (high >= 0 && low <= high) {
    ranges.push_back(Between(stored, low <= 0 ? 0.0 : low, std::abs(high)));
  }
  if (std::isnan(value) ? AdmitsEqual(comparison) : AdmitsGreater(comparison)) {
    ranges.push_back(Only(EncodeForm(stored, std::numeric_limits<double>::quiet_NaN())));
  }
  return Union(std::move(ranges));
}

RangeSet SpeltTimesComparing(const StoredType& stored, plan::Function comparison, int64_t value) {
  Interval micros = IntervalComparing(comparison, value);
  if (stored.type.kind == Type::DATE) micros = Midnights(nullptr, micros);
  if (micros.IsEmpty()) return {};
  if (stored.type.kind == Type::TIMESTAMPTZ && stored.time_zone != nullptr) {
    micros = LocalTimes(*stored.time_zone, micros);
  }
  micros = micros.Within(kFirstSpeltTime, kLastSpeltTime);
  if (micros.IsEmpty()) return {};
  if (!NarrowsByOrder(stored) && micros.low < micros.high) return Everything();
  const TimeLayout& layout = LayoutOf(stored);
  return {Between(stored, SpellTime(layout, static_cast<int64_t>(micros.low)),
                  SpellTime(layout, static_cast<int64_t>(micros.high)))};
}

}  // namespace hbase_fdw
