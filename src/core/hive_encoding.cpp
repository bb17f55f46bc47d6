#include "core/hive_encoding.h"

#include <utility>

#include "core/binary_encoding.h"
#include "core/bit_groups.h"
#include "core/digits_encoding.h"

namespace hbase_fdw {
namespace {

using plan::Codec;

constexpr std::string_view kBase64 =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
constexpr unsigned kBase64Bits = 6;

// As Java's decoder, for which the padding is optional, but must be right if it is there.
std::optional<std::string> FromBase64(std::string_view text) {
  const std::string_view letters = text.substr(0, text.find_last_not_of('=') + 1);
  const size_t padding = text.size() - letters.size();
  if (letters.size() % 4 == 1 || (padding != 0 && padding != (4 - letters.size() % 4) % 4)) {
    return std::nullopt;
  }
  std::string digits;
  for (const char letter : letters) {
    const size_t digit = kBase64.find(letter);
    if (digit == std::string_view::npos) return std::nullopt;
    digits += static_cast<char>(digit);
  }
  return JoinBitGroups(digits, kBase64Bits);
}

// Hive writes no padding.
std::string ToBase64(std::string_view bytes) {
  std::string text = SplitIntoBitGroups(bytes, kBase64Bits);
  for (char& digit : text) digit = kBase64[digit];
  return text;
}

// Hive cuts off a fraction.
std::optional<int64_t> ParseHiveInteger(CodecForm form, std::string_view text) {
  const size_t point = text.find('.');
  if (point == std::string_view::npos) return ParseInteger(form, text);
  if (text.find_first_not_of("0123456789", point + 1) != std::string_view::npos)
    return std::nullopt;
  const std::string_view whole = text.substr(0, point);
  const bool is_fraction = whole.empty() || whole == "-" || whole == "+";
  return is_fraction && point + 1 < text.size() ? 0 : ParseInteger(form, whole);
}

}  // namespace

std::optional<Value> DecodeHive(CodecForm form, std::string_view bytes, std::string& scratch) {
  if (IsIntegerForm(form)) return ParseHiveInteger(form, bytes);
  if (form != Codec::BYTES) return bytes;
  std::optional<std::string> decoded = FromBase64(bytes);
  return decoded ? std::string_view(scratch = std::move(*decoded)) : bytes;
}

std::string EncodeHive(CodecForm form, const Value& value) {
  return form == Codec::BYTES ? ToBase64(std::get<std::string_view>(value))
                              : EncodeDigits(form, value);
}

std::optional<Value> DecodeHiveBinary(CodecForm form, std::string_view bytes) {
  const uint32_t width = FormWidth(form);
  if (bytes.size() < width) return std::nullopt;
  return DecodeBinary(form, width == 0 ? bytes : bytes.substr(0, width));
}

std::string EncodeHiveBinary(CodecForm form, const Value& value) {
  return EncodeBinary(form == Codec::BOOLEAN ? Codec::INT8 : form, value);
}

}  // namespace hbase_fdw
