#include "core/string_part_ranges.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "client/bytes.h"
#include "client/error.h"
#include "core/binary_encoding.h"
#include "core/characters.h"
#include "core/codec.h"
#include "core/comparison.h"
#include "core/ordered_encoding.h"

namespace hbase_fdw {
namespace {

using plan::Codec;
using plan::Type;

// Each of a descending bound's prefixes is a range.
constexpr size_t kMaxDescendingBound = 256;

bool IsOrderedBytes(const StoredType& stored) {
  return stored.codec.encoding() == plan::ENCODING_ORDERED;
}

// Nothing if no row can have the value.
std::optional<std::string> TryEncoding(const StoredType& stored, const Value& value) {
  try {
    return EncodeStored(stored, value);
  } catch (const Error&) {
    return std::nullopt;
  }
}

// Nothing lies past a prefix of only FFs.
RangeSet After(const KeyRange& range) {
  return range.stop.empty() ? RangeSet{} : RangeSet{{range.stop, ""}};
}

RangeSet Before(const std::string& stop) {
  return stop.empty() ? RangeSet{} : RangeSet{{"", stop}};
}

// No value's bytes start with another's. `rises` is whether the admitted bytes are the higher.
RangeSet PrefixFreeComparing(bool rises, bool admits_equal, const std::string& bytes) {
  if (rises) return admits_equal ? RangeSet{{bytes, ""}} : After(StartingWith(bytes));
  return admits_equal ? RangeSet{{"", StartingWith(bytes).stop}} : Before(bytes);
}

RangeSet AscendingComparing(plan::Function comparison, const std::string& bytes) {
  if (AdmitsGreater(comparison)) return {{AdmitsEqual(comparison) ? bytes : KeyAfter(bytes), ""}};
  return Before(AdmitsEqual(comparison) ? KeyAfter(bytes) : bytes);
}

// Inverting turns the order round, except that a prefix still comes before its extensions.
RangeSet DescendingComparing(plan::Function comparison, const std::string& bytes) {
  if (AdmitsGreater(comparison)) {
    if (AdmitsEqual(comparison)) return {{"", StartingWith(bytes).stop}};
    RangeSet ranges = Before(bytes);
    ranges.push_back({KeyAfter(bytes), StartingWith(bytes).stop});
    return ranges;
  }
  if (bytes.size() > kMaxDescendingBound) return Everything();
  RangeSet ranges = After(StartingWith(bytes));
  for (size_t size = 0; size < bytes.size() + (AdmitsEqual(comparison) ? 1 : 0); ++size) {
    ranges.push_back(Only(bytes.substr(0, size)));
  }
  return Union(std::move(ranges));
}

// For a comparison other than EQUAL. `bytes` are inverted already, if the part is descending.
RangeSet BytesComparing(const StoredType& stored, plan::Function comparison,
                        const std::string& bytes) {
  const bool descending = stored.codec.descending();
  const bool ends_itself =
      IsOrderedBytes(stored) && (descending || stored.codec.form() != Codec::COPIED_BYTES);
  RangeSet ranges;
  if (ends_itself || (descending && FixedWidth(stored) != 0)) {
    ranges = PrefixFreeComparing(AdmitsGreater(comparison) != descending, AdmitsEqual(comparison),
                                 bytes);
  } else {
    ranges =
        descending ? DescendingComparing(comparison, bytes) : AscendingComparing(comparison, bytes);
  }
  if (!IsOrderedBytes(stored)) return ranges;
  // Leaves out NULL.
  return Intersection(ranges, {descending ? KeyRange{"\x80", "\xFA"} : KeyRange{"\x06", "\x80"}});
}

// A bound of the part's width, which admits all that `bound` does if the comparison admits equal.
std::string FitBound(const StoredType& stored, plan::Function comparison, std::string bound) {
  const bool is_blank_padded = HoldsCharacters(stored) && AdmitsLess(comparison);
  if (is_blank_padded) {
    // A value that stops short of a control character is less, yet its padding is greater.
    bound.erase(std::ranges::find_if(bound, [](uint8_t byte) { return byte < ' '; }), bound.end());
  }
  bound.resize(FixedWidth(stored), is_blank_padded ? ' ' : '\0');
  return bound;
}

std::string UuidText(std::string_view bytes) {
  std::string text = ToHex(bytes);
  for (const size_t at : {8, 13, 18, 23}) {
    if (at < text.size()) text.insert(at, 1, '-');
  }
  return text;
}

// What the encoder would be given for the value, were its charset UTF-8.
std::string Spelling(const StoredType& stored, std::string_view value) {
  if (stored.type.kind == Type::UUID && HoldsCharacters(stored)) return UuidText(value);
  if (stored.type.kind != Type::CHAR) return std::string(value);
  std::string text(WithoutTrailingBlanks(value));
  if (FixedWidth(stored) != 0) return text;
  // Hive pads to a number of characters.
  const size_t length = stored.type.precision.value_or(0);
  return text.append(length - std::min(length, CountCharacters(text)), ' ');
}

RangeSet StringsEqualTo(const StoredType& stored, std::string_view text) {
  const ConvertedPrefix converted = ConvertPrefix(text, stored.charset);
  if (!converted.is_whole) {
    return stored.codec.reversed() ? Everything() : StringsStartingWith(stored, text);
  }
  const std::optional<std::string> bytes = TryEncoding(stored, converted.bytes);
  return bytes ? RangeSet{Only(*bytes)} : RangeSet{};
}

}  // namespace

RangeSet StringsComparing(const StoredType& stored, plan::Function comparison,
                          std::string_view value) {
  std::string bound = Spelling(stored, value);
  if (comparison == plan::EQUAL) return StringsEqualTo(stored, bound);
  // Charsets order the rest of their characters each in its own way.
  if ((stored.charset != nullptr || stored.codec.ascii_only()) && !IsAscii(bound)) {
    return Everything();
  }
  if (IsOrderedBytes(stored) || stored.codec.form() == Codec::ESCAPED_BYTES) {
    const std::optional<std::string> bytes = TryEncoding(stored, bound);
    return bytes ? BytesComparing(stored, comparison, *bytes) : Everything();
  }
  const uint32_t width = FixedWidth(stored);
  if (width != 0 && (bound.size() != width || IsText(stored.type.kind))) {
    bound = FitBound(stored, comparison, std::move(bound));
    comparison = OrEqual(comparison);
  }
  return BytesComparing(stored, comparison, stored.codec.descending() ? Inverted(bound) : bound);
}

RangeSet DecimalsComparing(const StoredType& stored, plan::Function comparison,
                           const Value& value) {
  const std::optional<std::string> bytes = TryEncoding(stored, value);
  if (comparison == plan::EQUAL) return bytes ? RangeSet{Only(*bytes)} : RangeSet{};
  return bytes ? BytesComparing(stored, comparison, *bytes) : Everything();
}

RangeSet StringsStartingWith(const StoredType& stored, std::string_view prefix) {
  const Codec& codec = stored.codec;
  if (codec.opaque() || !(IsBare(codec) || HoldsCharacters(stored))) return Everything();
  // Only the check of a canonical spelling rules out a character's other codes.
  if (codec.ascii_only() || (stored.charset != nullptr && !NarrowsByEquality(stored))) {
    prefix = AsciiPrefix(prefix);
  }
  // The padding of a char(n) is not all in the key.
  if (stored.type.kind == Type::CHAR) prefix = WithoutTrailingBlanks(prefix);
  std::string bytes = ConvertPrefix(prefix, stored.charset).bytes;
  if (IsOrderedBytes(stored)) bytes = OrderedTextPrefix(bytes);
  return {StartingWith(codec.descending() ? Inverted(bytes) : bytes)};
}

}  // namespace hbase_fdw
