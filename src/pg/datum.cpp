#include "pg/datum.h"

#include <string>
#include <utility>

#include "client/bytes.h"
#include "core/calendar.h"
#include "pg/guard.h"

extern "C" {
#include <lib/stringinfo.h>
#include <utils/date.h>
#include <utils/timestamp.h>
}

namespace hbase_fdw {
namespace {

using plan::Type;

// The signs of numeric's binary form. Any other marks NaN or an infinity.
constexpr uint16_t kPositive = 0;
constexpr uint16_t kNegative = 0x4000;

template <class T>
T Narrow(int64_t value) {
  if (!std::in_range<T>(value)) {
    throw Error(sqlstate::kNumericValueOutOfRange, "integer out of range");
  }
  return static_cast<T>(value);
}

Datum NumericDatum(const Decimal& decimal, int32 type_modifier) {
  static std::string bytes;  // kept, since this runs for every value read
  bytes.clear();
  AppendBigEndian(bytes, static_cast<int16_t>(decimal.digits.size()));
  AppendBigEndian(bytes, static_cast<int16_t>(decimal.weight));
  AppendBigEndian(bytes, decimal.negative ? kNegative : kPositive);
  AppendBigEndian(bytes, static_cast<int16_t>(decimal.scale));
  for (const int16_t digit : decimal.digits) AppendBigEndian(bytes, digit);
  const int size = static_cast<int>(bytes.size());
  StringInfoData message{bytes.data(), size, size, 0};
  return CallPostgresOnData([&]() noexcept {
    return DirectFunctionCall3(numeric_recv, PointerGetDatum(&message), InvalidOid,
                               Int32GetDatum(type_modifier));
  });
}

Datum SpecialNumericDatum(double value, int32 type_modifier) {
  return CallPostgresOnData([&]() noexcept {
    return DirectFunctionCall2(numeric, DirectFunctionCall1(float8_numeric, Float8GetDatum(value)),
                               Int32GetDatum(type_modifier));
  });
}

std::optional<Value> NumericValue(Datum datum) {
  const std::string_view bytes = VarlenaBytes(
      CallPostgres([&]() noexcept { return DirectFunctionCall1(numeric_send, datum); }));
  const auto field = [&](size_t index) { return ReadBigEndian<int16_t>(bytes.substr(2 * index)); };
  const auto sign = static_cast<uint16_t>(field(2));
  if (sign != kPositive && sign != kNegative) return std::nullopt;
  Decimal decimal{sign == kNegative, field(1), field(3), {}};
  for (size_t i = 4; i < bytes.size() / 2; ++i) decimal.digits.push_back(field(i));
  return decimal;
}

Datum TextDatum(Kind kind, std::string_view bytes, int32 type_modifier) {
  CheckText(bytes);
  const Datum text = IsDatabaseUtf8() ? BytesToDatum(bytes) : BytesToDatum(FromUtf8(bytes));
  if (type_modifier < 0) return text;
  return CallPostgresOnData([&]() noexcept {
    return DirectFunctionCall3(kind == Type::CHAR ? bpchar : varchar, text,
                               Int32GetDatum(type_modifier), BoolGetDatum(false));
  });
}

std::optional<Value> TextValue(Datum datum) {
  const std::string_view text = VarlenaBytes(datum);
  if (IsDatabaseUtf8()) return text;
  const std::optional<std::string> converted = TryToUtf8(text);
  if (!converted) return std::nullopt;
  return *converted == text ? text : VarlenaBytes(BytesToDatum(*converted));
}

Datum TimeDatum(TimeADT time, int32 type_modifier) {
  if (time < 0 || time > USECS_PER_DAY) {
    throw Error(sqlstate::kDatetimeFieldOverflow, "time out of range");
  }
  AdjustTimeForTypmod(&time, type_modifier);
  return TimeADTGetDatum(time);
}

Datum TimestampDatum(int64_t value, int32 type_modifier) {
  if (!IS_VALID_TIMESTAMP(value) && !TIMESTAMP_NOT_FINITE(value)) {
    throw Error(sqlstate::kDatetimeFieldOverflow, "timestamp out of range");
  }
  if (type_modifier < 0) return TimestampGetDatum(value);
  return CallPostgres([&]() noexcept {
    return DirectFunctionCall2(timestamp_scale, TimestampGetDatum(value),
                               Int32GetDatum(type_modifier));
  });
}

}  // namespace

Datum BytesToDatum(std::string_view bytes) {
  return CallPostgres([&]() noexcept {
    return PointerGetDatum(cstring_to_text_with_len(bytes.data(), static_cast<int>(bytes.size())));
  });
}

std::string_view VarlenaBytes(Datum datum) {
  const bytea* bytes = CallPostgres([&]() noexcept { return DatumGetByteaPP(datum); });
  return {VARDATA_ANY(bytes), VARSIZE_ANY_EXHDR(bytes)};
}

Datum ToDatum(Kind kind, const Value& value, int32 type_modifier) {
  switch (kind) {
    case Type::BOOLEAN:
      return BoolGetDatum(std::get<int64_t>(value) != 0);
    case Type::INT2:
      return Int16GetDatum(Narrow<int16>(std::get<int64_t>(value)));
    case Type::INT4:
      return Int32GetDatum(Narrow<int32>(std::get<int64_t>(value)));
    case Type::INT8:
      return Int64GetDatum(std::get<int64_t>(value));
    case Type::FLOAT4:
      return Float4GetDatum(static_cast<float>(std::get<double>(value)));
    case Type::FLOAT8:
      return Float8GetDatum(std::get<double>(value));
    case Type::NUMERIC:
      if (const auto* special = std::get_if<double>(&value)) {
        return SpecialNumericDatum(*special, type_modifier);
      }
      return NumericDatum(std::get<Decimal>(value), type_modifier);
    case Type::TEXT:
    case Type::CHAR:
      return TextDatum(kind, std::get<std::string_view>(value), type_modifier);
    case Type::UUID: {
      const auto bytes = std::get<std::string_view>(value);
      if (bytes.size() != kUuidBytes) {
        throw Error(sqlstate::kInvalidBinaryRepresentation, "a uuid has 16 bytes");
      }
      void* uuid = CallPostgres([]() noexcept { return palloc(kUuidBytes); });
      return PointerGetDatum(memcpy(uuid, bytes.data(), kUuidBytes));
    }
    case Type::DATE: {
      const int64_t days = std::get<int64_t>(value);
      if (!IS_VALID_DATE(days) && !IsInfinite(kind, days)) {
        throw Error(sqlstate::kDatetimeFieldOverflow, "date out of range");
      }
      return DateADTGetDatum(static_cast<DateADT>(days));
    }
    case Type::TIMESTAMP:
    case Type::TIMESTAMPTZ:
      return TimestampDatum(std::get<int64_t>(value), type_modifier);
    case Type::TIME:
      return TimeDatum(std::get<int64_t>(value), type_modifier);
    case Type::ENUM:
      return ObjectIdGetDatum(Narrow<Oid>(std::get<int64_t>(value)));
    case Type::INTERVAL: {
      const auto [months, days, microseconds] = std::get<IntervalValue>(value);
      const Interval interval{microseconds, days, months};
      return PointerGetDatum(CallPostgres([&]() noexcept { return Allocate(interval); }));
    }
    default:
      return BytesToDatum(std::get<std::string_view>(value));
  }
}

std::optional<Value> FromDatum(Kind kind, Datum datum) {
  switch (kind) {
    case Type::BOOLEAN:
      return int64_t{DatumGetBool(datum)};
    case Type::INT2:
      return int64_t{DatumGetInt16(datum)};
    case Type::INT4:
    case Type::DATE:
      return int64_t{DatumGetInt32(datum)};
    case Type::INT8:
    case Type::TIMESTAMP:
    case Type::TIMESTAMPTZ:
    case Type::TIME:
      return int64_t{DatumGetInt64(datum)};
    case Type::ENUM:
      return int64_t{DatumGetObjectId(datum)};
    case Type::TEXT:
    case Type::CHAR:
      return TextValue(datum);
    case Type::FLOAT4:
      return double{DatumGetFloat4(datum)};
    case Type::FLOAT8:
      return DatumGetFloat8(datum);
    case Type::NUMERIC:
      return NumericValue(datum);
    case Type::UUID:
      return std::string_view(DatumGetPointer(datum), kUuidBytes);
    case Type::INTERVAL: {
      const Interval* interval = DatumGetIntervalP(datum);
      return IntervalValue{interval->month, interval->day, interval->time};
    }
    default:
      return VarlenaBytes(datum);
  }
}

}  // namespace hbase_fdw
