#include "core/phoenix_encoding.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "client/bytes.h"
#include "client/error.h"
#include "core/binary_encoding.h"
#include "core/calendar.h"
#include "core/characters.h"

namespace hbase_fdw {
namespace {

using plan::Codec;

constexpr uint8_t kDecimalZero = 0x80;
constexpr int kPositiveExponent = 0xC0;  // plus the exponent
constexpr int kNegativeExponent = 0x3F;  // minus it
constexpr int kNegativeDigit = 101;      // minus the digit
constexpr char kNegativeEnd = 102;
// Beyond these Phoenix's own arithmetic wraps, and a huge number has the bytes of a tiny one.
constexpr int kMinExponent = -62;
constexpr int kMaxExponent = 63;
constexpr size_t kMaxPhoenixDigits = 38;
constexpr size_t kMaxDecimalBytes = 21;

constexpr int64_t kNanosPerMicro = 1000;
constexpr int64_t kNanosPerMilli = 1'000'000;
constexpr int64_t kMillisPerSecond = 1000;

// A sortable float has 1 added, as a big-endian number.
std::string Stepped(std::string_view bytes, int step) {
  std::string stepped(bytes);
  for (size_t i = stepped.size(); i-- > 0;) {
    const int sum = static_cast<uint8_t>(stepped[i]) + step;
    stepped[i] = static_cast<char>(sum);
    if (std::in_range<uint8_t>(sum)) break;
  }
  return stepped;
}

void CheckNotNegative(const Value& value) {
  const auto* number = std::get_if<double>(&value);
  if (number != nullptr ? *number < 0 : std::get<int64_t>(value) < 0) {
    throw Error(sqlstate::kNumericValueOutOfRange,
                "Phoenix's UNSIGNED types hold no negative number and no time before 1970");
  }
}

Value DecodeNumber(const Codec& codec, CodecForm form, std::string_view bytes) {
  if (!codec.non_negative()) {
    return IsFloatForm(form) ? DecodeSortable(form, Stepped(bytes, -1))
                             : DecodeSortable(form, bytes);
  }
  Value value = DecodeBinary(form, bytes);
  CheckNotNegative(value);
  return value;
}

std::string EncodeNumber(const Codec& codec, CodecForm form, const Value& value) {
  if (!codec.non_negative()) return Stepped(EncodeSortable(form, value), IsFloatForm(form) ? 1 : 0);
  CheckNotNegative(value);
  return EncodeBinary(form, value);
}

Decimal DecodeDecimal(std::string_view bytes) {
  const int first = bytes.empty() ? 0 : static_cast<uint8_t>(bytes[0]);
  if (first == kDecimalZero && bytes.size() == 1) return {};
  const bool negative = first < kDecimalZero;
  Base100 magnitude{negative ? kNegativeExponent - first : first - kPositiveExponent, {}};
  const bool is_ended = negative && bytes.ends_with(kNegativeEnd);
  for (size_t i = 1; i + (is_ended ? 1 : 0) < bytes.size(); ++i) {
    magnitude.digits.push_back(
        static_cast<uint8_t>(negative ? kNegativeDigit - bytes[i] : bytes[i] - 1));
  }
  if (magnitude.digits.empty() || magnitude.digits.front() == 0 || magnitude.digits.back() == 0 ||
      std::ranges::max(magnitude.digits) > 99 || bytes.size() > kMaxDecimalBytes ||
      (negative && !is_ended && bytes.size() < kMaxDecimalBytes) ||
      magnitude.exponent < kMinExponent) {
    throw Error(sqlstate::kInvalidBinaryRepresentation, "it is not a Phoenix DECIMAL");
  }
  return Decimal::FromBase100(negative, magnitude);
}

std::string EncodeDecimal(const Value& value) {
  const auto* decimal = std::get_if<Decimal>(&value);
  if (decimal == nullptr) {
    throw Error(sqlstate::kNumericValueOutOfRange, "a Phoenix DECIMAL cannot be NaN or infinite",
                "", "Store NULL instead.");
  }
  if (decimal->digits.empty()) return {static_cast<char>(kDecimalZero)};
  const Base100 magnitude = decimal->ToBase100();
  if (magnitude.SignificantDecimalDigits() > kMaxPhoenixDigits ||
      magnitude.exponent < kMinExponent || magnitude.exponent > kMaxExponent) {
    throw Error(sqlstate::kNumericValueOutOfRange,
                fmt::format("a Phoenix DECIMAL has at most {} digits, from 1e{} up to 1e{}",
                            kMaxPhoenixDigits, 2 * (kMinExponent - 1), 2 * kMaxExponent),
                "", "Round the value, or declare the column with a precision.");
  }
  const bool negative = decimal->negative;
  std::string bytes(1, static_cast<char>(negative ? kNegativeExponent - magnitude.exponent
                                                  : kPositiveExponent + magnitude.exponent));
  for (const uint8_t digit : magnitude.digits) {
    bytes += static_cast<char>(negative ? kNegativeDigit - digit : digit + 1);
  }
  if (negative && bytes.size() < kMaxDecimalBytes) bytes += kNegativeEnd;
  return bytes;
}

int64_t DecodeTimestamp(const Codec& codec, std::string_view bytes) {
  CheckWidth(bytes, FormWidth(Codec::MILLIS_AND_NANOS));
  const Wide millis = std::get<int64_t>(DecodeNumber(codec, Codec::INT64, bytes.substr(0, 8)));
  const int64_t nanos = ReadBigEndian<uint32_t>(bytes.substr(8));
  // Old writers stored all the nanoseconds of the second, and so its milliseconds twice.
  const Wide start =
      nanos < kNanosPerMilli ? millis : FloorDivide(millis, kMillisPerSecond) * kMillisPerSecond;
  if (nanos >= kNanosPerMilli * kMillisPerSecond ||
      (codec.canonical() && start + nanos / kNanosPerMilli != millis)) {
    throw Error(sqlstate::kInvalidBinaryRepresentation, "it is not a Phoenix TIMESTAMP");
  }
  const Wide micros = (start - kMillisFrom1970To2000) * kMicrosPerMilli +
                      (nanos + kNanosPerMicro / 2) / kNanosPerMicro;
  if (micros != static_cast<int64_t>(micros)) {
    throw Error(sqlstate::kDatetimeFieldOverflow, "it is out of range as a Phoenix TIMESTAMP");
  }
  return static_cast<int64_t>(micros);
}

std::string EncodeTimestamp(const Codec& codec, int64_t micros) {
  const int64_t millis = FloorDivide(micros, kMicrosPerMilli);
  const int64_t rest = (micros % kMicrosPerMilli + kMicrosPerMilli) % kMicrosPerMilli;
  std::string bytes = EncodeNumber(codec, Codec::INT64, millis + kMillisFrom1970To2000);
  AppendBigEndian(bytes, static_cast<int32_t>(rest * kNanosPerMicro));
  return bytes;
}

std::string Unescaped(std::string_view bytes) {
  std::string plain;
  for (size_t i = 0; i < bytes.size(); ++i) {
    plain += bytes[i];
    if (bytes[i] == '\0' && bytes.substr(i + 1).starts_with('\xFF')) ++i;
  }
  return plain;
}

std::string Escaped(std::string_view plain) {
  std::string bytes;
  for (const char byte : plain) {
    bytes += byte;
    if (byte == '\0') bytes += '\xFF';
  }
  return bytes;
}

}  // namespace

Value DecodePhoenix(const Codec& codec, std::string_view bytes, std::string& scratch) {
  switch (codec.form()) {
    case Codec::TEXT:
    case Codec::BYTES:
      return bytes;
    case Codec::ESCAPED_BYTES:
      return std::string_view(scratch = Unescaped(bytes));
    case Codec::BOOLEAN:
      // UPSERT inverts a DESC boolean, but PBoolean.toBytes swaps 00 and 01 instead.
      return codec.descending() && bytes == "\xFE" ? int64_t{0} : DecodeBinary(codec.form(), bytes);
    case Codec::DECIMAL:
      return DecodeDecimal(bytes);
    case Codec::MILLIS_AND_NANOS:
      return DecodeTimestamp(codec, bytes);
    default:
      return DecodeNumber(codec, codec.form(), bytes);
  }
}

std::string EncodePhoenix(const Codec& codec, const Value& value) {
  switch (codec.form()) {
    case Codec::TEXT:
      if (codec.width() != 0 && !IsAscii(std::get<std::string_view>(value))) {
        throw Error(sqlstate::kCharacterNotInRepertoire, "a Phoenix CHAR holds only ASCII");
      }
      [[fallthrough]];
    case Codec::BYTES:
      return std::string(std::get<std::string_view>(value));
    case Codec::ESCAPED_BYTES:
      return Escaped(std::get<std::string_view>(value));
    case Codec::BOOLEAN:
      return EncodeBinary(Codec::INT8, value);
    case Codec::DECIMAL:
      return EncodeDecimal(value);
    case Codec::MILLIS_AND_NANOS:
      return EncodeTimestamp(codec, std::get<int64_t>(value));
    default:
      return EncodeNumber(codec, codec.form(), value);
  }
}

}  // namespace hbase_fdw
