#include "core/binary_encoding.h"

#include <fmt/format.h>

#include <bit>

#include "client/bytes.h"
#include "client/error.h"
#include "core/calendar.h"

namespace hbase_fdw {
namespace {

using plan::Type;

template <class T>
std::string BigEndian(T value) {
  std::string bytes;
  AppendBigEndian(bytes, value);
  return bytes;
}

int64_t DecodeTime(Kind kind, int64_t epoch_millis) {
  int64_t value = FloorDivide(epoch_millis, kMillisPerDay) - kDaysFrom1970To2000;
  const bool overflows =
      kind != Type::DATE && (__builtin_sub_overflow(epoch_millis, kMillisFrom1970To2000, &value) ||
                             __builtin_mul_overflow(value, 1000, &value));
  if (overflows || IsInfinite(kind, value)) {
    throw Error(sqlstate::kDatetimeFieldOverflow, "it is out of range as epoch milliseconds");
  }
  return value;
}

int64_t EncodeTime(Kind kind, int64_t value) {
  if (IsInfinite(kind, value)) {
    throw Error(sqlstate::kDatetimeFieldOverflow, "epoch milliseconds cannot be infinite", "",
                R"(Store NULL instead, or set the column option "encoding" to "text".)");
  }
  if (kind == Type::DATE) return (value + kDaysFrom1970To2000) * kMillisPerDay;
  if (value % 1000 != 0) {
    throw Error(sqlstate::kDatetimeFieldOverflow, "epoch milliseconds cannot hold microseconds", "",
                fmt::format("Declare the column as {}(3), which rounds to milliseconds.",
                            kind == Type::TIMESTAMP ? "timestamp" : "timestamptz"));
  }
  return value / 1000 + kMillisFrom1970To2000;
}

}  // namespace

uint32_t BinaryWidth(Kind kind) {
  switch (kind) {
    case Type::BOOLEAN:
      return 1;
    case Type::INT2:
      return 2;
    case Type::INT4:
    case Type::FLOAT4:
      return 4;
    case Type::INT8:
    case Type::FLOAT8:
    case Type::DATE:
    case Type::TIMESTAMP:
    case Type::TIMESTAMPTZ:
      return 8;
    case Type::UUID:
      return kUuidBytes;
    default:
      return 0;
  }
}

Value DecodeBinary(Kind kind, std::string_view bytes) {
  if (const uint32_t width = BinaryWidth(kind); width != 0 && bytes.size() != width) {
    throw Error(sqlstate::kInvalidBinaryRepresentation,
                fmt::format("it has {} bytes, not {}", bytes.size(), width));
  }
  switch (kind) {
    case Type::BOOLEAN:
      return int64_t{bytes[0] != 0};
    case Type::INT2:
      return int64_t{ReadBigEndian<int16_t>(bytes)};
    case Type::INT4:
      return int64_t{ReadBigEndian<int32_t>(bytes)};
    case Type::INT8:
      return ReadBigEndian<int64_t>(bytes);
    case Type::FLOAT4:
      return double{std::bit_cast<float>(ReadBigEndian<uint32_t>(bytes))};
    case Type::FLOAT8:
      return std::bit_cast<double>(ReadBigEndian<uint64_t>(bytes));
    case Type::NUMERIC:
      if (bytes.size() <= sizeof(int32_t)) {
        throw Error(sqlstate::kInvalidBinaryRepresentation,
                    fmt::format("it has {} bytes, and a BigDecimal has at least 5", bytes.size()));
      }
      return Decimal::FromUnscaled(bytes.substr(sizeof(int32_t)), ReadBigEndian<int32_t>(bytes));
    case Type::DATE:
    case Type::TIMESTAMP:
    case Type::TIMESTAMPTZ:
      return DecodeTime(kind, ReadBigEndian<int64_t>(bytes));
    default:
      return bytes;
  }
}

std::string EncodeBinary(Kind kind, const Value& value) {
  switch (kind) {
    case Type::BOOLEAN:
      return BigEndian<int8_t>(std::get<int64_t>(value) != 0 ? -1 : 0);
    case Type::INT2:
    case Type::INT4:
    case Type::INT8:
      return BigEndian(std::get<int64_t>(value)).substr(sizeof(int64_t) - BinaryWidth(kind));
    case Type::FLOAT4:
      return BigEndian(std::bit_cast<uint32_t>(static_cast<float>(std::get<double>(value))));
    case Type::FLOAT8:
      return BigEndian(std::bit_cast<uint64_t>(std::get<double>(value)));
    case Type::NUMERIC:
      return BigEndian(std::get<Decimal>(value).scale) + std::get<Decimal>(value).Unscaled();
    case Type::DATE:
    case Type::TIMESTAMP:
    case Type::TIMESTAMPTZ:
      return BigEndian(EncodeTime(kind, std::get<int64_t>(value)));
    default:
      return std::string(std::get<std::string_view>(value));
  }
}

}  // namespace hbase_fdw
