#include "core/binary_encoding.h"

#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <limits>

#include "client/bytes.h"
#include "client/error.h"

namespace hbase_fdw {
namespace {

using plan::Codec;

std::string WithSignFlipped(std::string_view bytes) {
  std::string flipped(bytes);
  flipped[0] = static_cast<char>(flipped[0] ^ '\x80');
  return flipped;
}

bool HasTopBit(std::string_view bytes) { return static_cast<int8_t>(bytes[0]) < 0; }

}  // namespace

Value DecodeBinary(CodecForm form, std::string_view bytes) {
  if (FormWidth(form) != 0) CheckWidth(bytes, FormWidth(form));
  switch (form) {
    case Codec::BOOLEAN:
      return int64_t{bytes[0] != 0};
    case Codec::INT8:
      return int64_t{ReadBigEndian<int8_t>(bytes)};
    case Codec::INT16:
      return int64_t{ReadBigEndian<int16_t>(bytes)};
    case Codec::INT32:
      return int64_t{ReadBigEndian<int32_t>(bytes)};
    case Codec::INT64:
      return ReadBigEndian<int64_t>(bytes);
    case Codec::FLOAT32:
      return double{std::bit_cast<float>(ReadBigEndian<uint32_t>(bytes))};
    case Codec::FLOAT64:
      return std::bit_cast<double>(ReadBigEndian<uint64_t>(bytes));
    case Codec::DECIMAL:
      if (bytes.size() <= sizeof(int32_t)) {
        throw Error(sqlstate::kInvalidBinaryRepresentation,
                    fmt::format("it has {} bytes, and a BigDecimal has at least 5", bytes.size()));
      }
      return Decimal::FromUnscaled(bytes.substr(sizeof(int32_t)), ReadBigEndian<int32_t>(bytes));
    default:
      return bytes;
  }
}

std::string EncodeBinary(CodecForm form, const Value& value) {
  if (IsIntegerForm(form)) {
    return BigEndian(std::get<int64_t>(value)).substr(sizeof(int64_t) - FormWidth(form));
  }
  switch (form) {
    case Codec::BOOLEAN:
      return BigEndian<int8_t>(std::get<int64_t>(value) != 0 ? -1 : 0);
    case Codec::FLOAT32:
      return BigEndian(std::bit_cast<uint32_t>(static_cast<float>(std::get<double>(value))));
    case Codec::FLOAT64:
      return BigEndian(std::bit_cast<uint64_t>(std::get<double>(value)));
    case Codec::DECIMAL:
      if (const auto* decimal = std::get_if<Decimal>(&value)) {
        return BigEndian(decimal->scale) + decimal->Unscaled();
      }
      throw Error(sqlstate::kNumericValueOutOfRange, "a BigDecimal cannot be NaN or infinite", "",
                  R"(Store NULL instead, or set the column option "encoding" to "text".)");
    default:
      return std::string(std::get<std::string_view>(value));
  }
}

Value DecodeSortable(CodecForm form, std::string_view bytes) {
  CheckWidth(bytes, FormWidth(form));
  return DecodeBinary(
      form, IsFloatForm(form) && !HasTopBit(bytes) ? Inverted(bytes) : WithSignFlipped(bytes));
}

std::string EncodeSortable(CodecForm form, const Value& value) {
  if (!IsFloatForm(form)) return WithSignFlipped(EncodeBinary(form, value));
  const std::string bytes = EncodeBinary(form, WithJavaNaN(std::get<double>(value)));
  return HasTopBit(bytes) ? Inverted(bytes) : WithSignFlipped(bytes);
}

double WithJavaNaN(double number) {
  return std::isnan(number) ? std::numeric_limits<double>::quiet_NaN() : number;
}

void CheckWidth(std::string_view bytes, size_t width) {
  if (bytes.size() == width) return;
  throw Error(sqlstate::kInvalidBinaryRepresentation,
              fmt::format("it has {} bytes, not {}", bytes.size(), width));
}

std::string Inverted(std::string_view bytes) {
  std::string inverted(bytes);
  for (char& byte : inverted) byte = static_cast<char>(~byte);
  return inverted;
}

}  // namespace hbase_fdw
