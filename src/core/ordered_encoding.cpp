#include "core/ordered_encoding.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "client/error.h"
#include "core/binary_encoding.h"
#include "core/bit_groups.h"

namespace hbase_fdw {
namespace {

using plan::Codec;

constexpr uint8_t kNull = 0x05;
constexpr uint8_t kText = 0x34;
// A finite number has the tag kZero plus or minus one of the steps below, by its sign.
constexpr uint8_t kNegativeInfinity = 0x07;
constexpr uint8_t kZero = 0x15;
constexpr uint8_t kInfinity = 0x23;
constexpr uint8_t kNaN = 0x26;
constexpr int kSmallStep = 1;   // the exponent is at most 0, and follows
constexpr int kMediumStep = 2;  // plus an exponent from 1 to 10
constexpr int kLargeStep = 13;  // the exponent follows
constexpr int kMaxMediumExponent = 10;
constexpr size_t kMaxOrderedDigits = 31;

constexpr uint8_t kTopBit = 0x80;
constexpr std::string_view kDescendingCopiedNull = "\xFA\xFF";

struct Tag {
  uint8_t byte;
  CodecForm form;
  const char* name;
};
constexpr std::array kTags = {
    Tag{kZero, Codec::DECIMAL, "numeric"}, Tag{0x29, Codec::INT8, "int8"},
    Tag{0x2A, Codec::INT16, "int16"},      Tag{0x2B, Codec::INT32, "int32"},
    Tag{0x2C, Codec::INT64, "int64"},      Tag{0x30, Codec::FLOAT32, "float32"},
    Tag{0x31, Codec::FLOAT64, "float64"},  Tag{kText, Codec::TEXT, "text"},
    Tag{0x37, Codec::BYTES, "blob_var"},   Tag{0x38, Codec::COPIED_BYTES, "blob_copy"}};

const Tag* FindTag(uint8_t byte) {
  if ((byte >= kNegativeInfinity && byte <= kInfinity) || byte == kNaN) byte = kZero;
  const auto* tag = std::ranges::find(kTags, byte, &Tag::byte);
  return tag == kTags.end() ? nullptr : tag;
}

const Tag& TagOf(CodecForm form) {
  return kTags.at(
      std::ranges::find(kTags, form == Codec::BOOLEAN ? Codec::INT8 : form, &Tag::form) -
      kTags.begin());
}

// Reads bytes as if they were ascending. Past the end it gives zeros, which end every loop.
class Reader {
 public:
  explicit Reader(std::string_view bytes)
      : bytes_(bytes), mask_(!bytes.empty() && (bytes[0] & kTopBit) != 0 ? 0xFF : 0) {}

  uint8_t Next(bool inverted = false) {
    if (at_++ >= bytes_.size()) return 0;
    return static_cast<uint8_t>(bytes_[at_ - 1] ^ mask_ ^ (inverted ? 0xFF : 0));
  }
  void Skip(size_t count) { at_ += count; }

  // Held below 2^32, which is far beyond any numeric.
  int64_t Varint(bool inverted) {
    const int first = Next(inverted);
    if (first <= 240) return first;
    if (first <= 248) return 240 + 256 * (first - 241) + Next(inverted);
    int64_t value = 0;
    for (int i = 247; i < first; ++i) {
      value = std::min<int64_t>(value * 256 + Next(inverted), std::numeric_limits<uint32_t>::max());
    }
    return first == 249 ? value + 2288 : value;
  }

  [[nodiscard]] size_t position() const { return at_; }
  [[nodiscard]] bool descending() const { return mask_ != 0; }

 private:
  std::string_view bytes_;
  uint8_t mask_;
  size_t at_ = 0;
};

// A numeric's exponent is below 67,824, so the longer varints are never written.
std::string Varint(int64_t value) {
  const auto byte = [](int64_t bits) { return static_cast<char>(bits); };
  if (value <= 240) return {byte(value)};
  if (value <= 2287) return {byte(241 + (value - 240) / 256), byte(value - 240)};
  return {byte(249), byte((value - 2288) / 256), byte(value - 2288)};
}

bool HasDigits(uint8_t tag) { return tag != kZero && tag > kNegativeInfinity && tag < kInfinity; }

// Gives each digit to `accept`, and returns the exponent.
template <class Accept>
int64_t ReadMagnitude(uint8_t tag, Reader& reader, Accept accept) {
  const bool negative = tag < kZero;
  const int step = std::abs(tag - kZero);
  int64_t exponent = step - kMediumStep;
  if (step == kSmallStep) exponent = -reader.Varint(!negative);
  if (step == kLargeStep) exponent = reader.Varint(negative);
  // A digit is doubled, and all but the last have 1 added.
  for (uint8_t byte = 1; byte % 2 != 0;) {
    byte = reader.Next(negative);
    accept(static_cast<uint8_t>(byte / 2));
  }
  return exponent;
}

[[noreturn]] void RefuseMalformed() {
  throw Error(sqlstate::kInvalidBinaryRepresentation, "it is not one OrderedBytes value");
}

Value DecodeNumeric(uint8_t tag, Reader& reader) {
  constexpr double kHuge = std::numeric_limits<double>::infinity();
  if (tag == kZero) return Decimal{};
  if (tag == kNaN) return std::numeric_limits<double>::quiet_NaN();
  if (!HasDigits(tag)) return tag == kInfinity ? kHuge : -kHuge;
  Base100 magnitude;
  magnitude.exponent = ReadMagnitude(tag, reader, [&](uint8_t digit) {
    if (digit > 99) RefuseMalformed();
    magnitude.digits.push_back(digit);
  });
  if (magnitude.digits.front() == 0 || magnitude.digits.back() == 0) RefuseMalformed();
  return Decimal::FromBase100(tag < kZero, magnitude);
}

std::string EncodeNumeric(const Value& value) {
  if (const auto* number = std::get_if<double>(&value)) {
    if (std::isnan(*number)) return {kNaN};
    return {static_cast<char>(*number < 0 ? kNegativeInfinity : kInfinity)};
  }
  const auto& decimal = std::get<Decimal>(value);
  if (decimal.digits.empty()) return {kZero};
  const Base100 magnitude = decimal.ToBase100();
  if (magnitude.SignificantDecimalDigits() > kMaxOrderedDigits) {
    throw Error(sqlstate::kNumericValueOutOfRange,
                fmt::format("an OrderedBytes numeric has at most {} digits", kMaxOrderedDigits), "",
                "Round the value, or declare the column with a precision.");
  }
  int64_t step = kMediumStep + magnitude.exponent;
  std::string body;
  if (magnitude.exponent <= 0) {
    step = kSmallStep;
    body = Inverted(Varint(-magnitude.exponent));
  } else if (magnitude.exponent > kMaxMediumExponent) {
    step = kLargeStep;
    body = Varint(magnitude.exponent);
  }
  for (const uint8_t digit : magnitude.digits) body += static_cast<char>(2 * digit + 1);
  --body.back();
  return decimal.negative ? static_cast<char>(kZero - step) + Inverted(body)
                          : static_cast<char>(kZero + step) + body;
}

// Seven bits a byte, whose top bit says that more follow.
constexpr unsigned kBlobBits = 7;

std::string EncodeBlob(std::string_view bytes) {
  std::string groups = SplitIntoBitGroups(bytes, kBlobBits);
  if (groups.empty()) groups += '\0';
  for (size_t i = 0; i + 1 < groups.size(); ++i) groups[i] = static_cast<char>(groups[i] | kTopBit);
  return groups;
}

std::string Terminated(std::string_view bytes, const char* type) {
  if (bytes.find('\0') != std::string_view::npos) {
    throw Error(sqlstate::kInvalidParameterValue,
                fmt::format("an OrderedBytes {} cannot hold a zero byte", type), "",
                R"(Declare the column as bytea, with the option "stored_as" set to "blob_var".)");
  }
  return std::string(bytes) + '\0';
}

std::string EncodeAscending(const Codec& codec, const Value& value) {
  const Tag& tag = TagOf(codec.form());
  if (tag.form == Codec::DECIMAL) return EncodeNumeric(value);
  const auto first = static_cast<char>(tag.byte);
  if (FormWidth(tag.form) != 0) return first + EncodeSortable(tag.form, value);
  const auto bytes = std::get<std::string_view>(value);
  if (tag.form == Codec::BYTES) return first + EncodeBlob(bytes);
  if (tag.form == Codec::TEXT) return first + Terminated(bytes, "text");
  return first +
         (codec.descending() ? Terminated(bytes, "descending blob_copy") : std::string(bytes));
}

}  // namespace

std::optional<size_t> OrderedLength(const Codec& codec, std::string_view bytes) {
  Reader reader(bytes);
  const uint8_t first = reader.Next();
  if (first == kNull) {
    return codec.form() == Codec::COPIED_BYTES && bytes.starts_with(kDescendingCopiedNull) ? 2 : 1;
  }
  const Tag* tag = FindTag(first);
  if (tag == nullptr) return std::nullopt;
  if (tag->form == Codec::COPIED_BYTES && !reader.descending()) return bytes.size();
  if (tag->form == Codec::TEXT || tag->form == Codec::COPIED_BYTES) {
    while (reader.Next() != 0) continue;
  } else if (tag->form == Codec::BYTES) {
    while ((reader.Next() & kTopBit) != 0) continue;
  } else if (HasDigits(first)) {
    ReadMagnitude(first, reader, [](uint8_t /*digit*/) {});
  } else {
    reader.Skip(FormWidth(tag->form));
  }
  return reader.position() <= bytes.size() ? std::optional(reader.position()) : std::nullopt;
}

std::optional<Value> DecodeOrdered(const Codec& codec, std::string_view bytes,
                                   std::string& scratch) {
  if (OrderedLength(codec, bytes) != bytes.size()) RefuseMalformed();
  Reader reader(bytes);
  if (codec.canonical() && reader.descending() != codec.descending()) {
    throw Error(sqlstate::kInvalidBinaryRepresentation,
                reader.descending() ? "it is descending" : "it is not descending", "",
                fmt::format(R"(Set the column option "descending" to "{}".)", reader.descending()));
  }
  const uint8_t first = reader.Next();
  if (first == kNull) return std::nullopt;
  const Tag& tag = *FindTag(first);
  if (const Tag& expected = TagOf(codec.form()); tag.form != expected.form) {
    throw Error(sqlstate::kInvalidBinaryRepresentation,
                fmt::format("it is an OrderedBytes {}, not {}", tag.name, expected.name));
  }
  if (tag.form == Codec::DECIMAL) return DecodeNumeric(first, reader);

  std::string_view body = bytes.substr(1);
  if (reader.descending()) body = scratch = Inverted(body);
  if (FormWidth(tag.form) != 0) return DecodeSortable(tag.form, body);
  if (tag.form == Codec::BYTES) return std::string_view(scratch = JoinBitGroups(body, kBlobBits));
  if (tag.form == Codec::TEXT || reader.descending()) body.remove_suffix(1);
  return body;
}

std::string EncodeOrdered(const Codec& codec, const std::optional<Value>& value) {
  if (!value && codec.descending() && codec.form() == Codec::COPIED_BYTES) {
    return std::string(kDescendingCopiedNull);
  }
  const std::string bytes = value ? EncodeAscending(codec, *value) : std::string{kNull};
  return codec.descending() ? Inverted(bytes) : bytes;
}

std::string OrderedTextPrefix(std::string_view prefix) {
  return static_cast<char>(kText) + std::string(prefix);
}

}  // namespace hbase_fdw
