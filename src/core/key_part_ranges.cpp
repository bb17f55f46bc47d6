#include "core/key_part_ranges.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "core/characters.h"
#include "core/codec.h"
#include "core/comparison.h"
#include "core/forms.h"
#include "core/number_part_ranges.h"
#include "core/string_part_ranges.h"
#include "core/time_layout.h"

namespace hbase_fdw {
namespace {

using plan::Codec;
using plan::Type;

// What decides a part's ranges.
enum class Shape : uint8_t {
  kUnknown,
  kString,
  kLabel,
  kBoolean,
  kCount,
  kDecimal,
  kFloat,
  kSpeltTime
};

Shape ShapeOf(const StoredType& stored) {
  const Codec& codec = stored.codec;
  const Kind kind = stored.type.kind;
  if (codec.opaque()) return Shape::kUnknown;
  if (kind == Type::TEXT || kind == Type::BYTEA || kind == Type::UUID) return Shape::kString;
  if (kind == Type::CHAR) {
    const bool is_padded = FixedWidth(stored) != 0 ||
                           (codec.encoding() == plan::ENCODING_HIVE && stored.type.precision);
    return is_padded ? Shape::kString : Shape::kUnknown;
  }
  if (kind == Type::ENUM) return Shape::kLabel;
  if (kind == Type::BOOLEAN) return Shape::kBoolean;
  if (IsFloat(kind)) {
    const bool is_exact =
        codec.form() == Codec::FLOAT32 || (codec.form() == Codec::FLOAT64 && kind == Type::FLOAT8);
    return is_exact ? Shape::kFloat : Shape::kUnknown;
  }
  if (!IsNumber(kind) && !IsDateOrTimestamp(kind)) return Shape::kUnknown;
  if (IsIntegerForm(codec.form()) || codec.form() == Codec::MILLIS_AND_NANOS) return Shape::kCount;
  // A BigDecimal keeps its scale, so equal ones differ.
  if (codec.form() == Codec::DECIMAL && SortsAcrossZero(codec)) return Shape::kDecimal;
  if (IsInteger(kind) && HoldsCharacters(stored)) return Shape::kCount;
  return LayoutOf(stored).empty() ? Shape::kUnknown : Shape::kSpeltTime;
}

PartOrder Inverse(PartOrder order) {
  switch (order) {
    case PartOrder::kAscending:
      return PartOrder::kDescending;
    case PartOrder::kDescending:
      return PartOrder::kAscending;
    case PartOrder::kNegativesLast:
      return PartOrder::kNegativesFirst;
    case PartOrder::kNegativesFirst:
      return PartOrder::kNegativesLast;
    default:
      return order;
  }
}

PartOrder AscendingIf(bool condition) {
  return condition ? PartOrder::kAscending : PartOrder::kNone;
}

PartOrder OrderOfCounts(const StoredType& stored) {
  const Codec& codec = stored.codec;
  // Padded negative numbers fall where the others rise.
  if (IsSpeltNumber(stored.type.kind, codec)) {
    return codec.from_max() ? PartOrder::kDescending : PartOrder::kNone;
  }
  if (SortsAcrossZero(codec)) return AscendingIf(!codec.from_max());
  // Long.MAX_VALUE minus a negative number wraps to the bytes that come last.
  if (codec.from_max()) return PartOrder::kDescending;
  return codec.non_negative() ? PartOrder::kAscending : PartOrder::kNegativesLast;
}

// Before any inversion.
PartOrder PlainOrder(const StoredType& stored) {
  const Codec& codec = stored.codec;
  switch (ShapeOf(stored)) {
    case Shape::kString:
      // Padding with blanks puts a text after its extension by a control character.
      return AscendingIf(stored.charset == nullptr && !codec.ascii_only() &&
                         (!IsText(stored.type.kind) || FixedWidth(stored) == 0));
    case Shape::kBoolean:
      return AscendingIf(!HoldsCharacters(stored) && !codec.from_max() &&
                         (codec.encoding() != plan::ENCODING_PHOENIX || !codec.descending()));
    case Shape::kCount:
      return OrderOfCounts(stored);
    case Shape::kFloat:
      return AscendingIf(SortsAcrossZero(codec));
    default:
      return PartOrder::kAscending;
  }
}

// Every way in which the part may spell the value.
RangeSet BooleansEqualTo(const StoredType& stored, bool value) {
  if (NarrowsByEquality(stored)) {
    const Value spelling = std::string_view(value ? "true" : "false");
    return {Only(EncodeStored(stored, HoldsCharacters(stored) ? spelling : Value(int64_t{value})))};
  }
  RangeSet ranges;
  if (HoldsCharacters(stored)) {
    for (const char first : std::string(value ? "tTyY1" : "fFnN0") + "oO \t\n\v\f\r") {
      std::ranges::move(StringsStartingWith(stored, {&first, 1}), std::back_inserter(ranges));
    }
    return ranges;
  }
  std::string scratch;
  for (int code = 0; code < 256; ++code) {
    const std::string byte(1, static_cast<char>(code));
    if (DecodeStored(stored, byte, scratch) != Value(int64_t{value})) continue;
    if (ranges.empty() || static_cast<uint8_t>(ranges.back().stop[0]) + 1 != code) {
      ranges.push_back({byte, ""});
    }
    ranges.back().stop = KeyAfter(byte);
  }
  return ranges;
}

RangeSet BooleansComparing(const StoredType& stored, plan::Function comparison, bool value) {
  RangeSet ranges = AdmitsEqual(comparison) ? BooleansEqualTo(stored, value) : RangeSet{};
  if (value ? AdmitsLess(comparison) : AdmitsGreater(comparison)) {
    std::ranges::move(BooleansEqualTo(stored, !value), std::back_inserter(ranges));
  }
  return Union(std::move(ranges));
}

RangeSet LabelsEqualTo(const StoredType& stored, int64_t oid) {
  const auto& labels = stored.codec.labels();
  const auto label = std::ranges::find(labels, oid, &plan::Label::oid);
  return label == labels.end() ? Everything()
                               : StringsComparing(stored, plan::EQUAL, label->text());
}

}  // namespace

PartOrder OrderOfValues(const StoredType& stored) {
  // What Hive cannot parse is NULL, wherever it lies.
  const bool hides_nulls =
      stored.codec.encoding() == plan::ENCODING_HIVE && stored.type.kind != Type::TEXT;
  if (!NarrowsByOrder(stored) || hides_nulls) return PartOrder::kNone;
  return stored.codec.descending() ? Inverse(PlainOrder(stored)) : PlainOrder(stored);
}

bool NarrowsByEquality(const StoredType& stored) {
  const Codec& codec = stored.codec;
  switch (ShapeOf(stored)) {
    case Shape::kUnknown:
    case Shape::kFloat:
      return false;
    case Shape::kBoolean:
      if (HoldsCharacters(stored)) return codec.encoding() == plan::ENCODING_HIVE;
      return codec.form() != Codec::BOOLEAN || codec.encoding() == plan::ENCODING_HIVE_BINARY ||
             (codec.encoding() == plan::ENCODING_PHOENIX && !codec.descending());
    default:
      return codec.form() != Codec::MILLIS_AND_NANOS || stored.type.kind == Type::DATE ||
             stored.type.precision;
  }
}

bool NarrowsByOrder(const StoredType& stored) {
  const Codec& codec = stored.codec;
  if (codec.reversed()) return false;
  switch (ShapeOf(stored)) {
    case Shape::kUnknown:
    case Shape::kLabel:
      return false;
    case Shape::kString:
      if (stored.type.kind == Type::CHAR) return FixedWidth(stored) != 0;
      // Base64 has its own order, and so has the 7-bit blob across lengths.
      return codec.form() != Codec::BYTES || IsBare(codec) ||
             (codec.encoding() == plan::ENCODING_ORDERED && stored.type.kind == Type::UUID);
    case Shape::kCount:
      // "10" comes before "9".
      return !IsSpeltNumber(stored.type.kind, codec) || FixedWidth(stored) != 0 || codec.from_max();
    case Shape::kSpeltTime:
      return SortsByTime(LayoutOf(stored));
    default:
      return true;
  }
}

RangeSet PartsComparing(const StoredType& stored, plan::Function comparison, const Value& value) {
  if (!NarrowsByOrder(stored) && (comparison != plan::EQUAL || !NarrowsByEquality(stored))) {
    return Everything();
  }
  switch (ShapeOf(stored)) {
    case Shape::kString:
      return StringsComparing(stored, comparison, std::get<std::string_view>(value));
    case Shape::kLabel:
      return LabelsEqualTo(stored, std::get<int64_t>(value));
    case Shape::kBoolean:
      return BooleansComparing(stored, comparison, std::get<int64_t>(value) != 0);
    case Shape::kCount:
      return CountsComparing(stored, comparison, value);
    case Shape::kDecimal:
      return DecimalsComparing(stored, comparison, value);
    case Shape::kFloat:
      return FloatsComparing(stored, comparison, std::get<double>(value));
    default:
      return SpeltTimesComparing(stored, comparison, std::get<int64_t>(value));
  }
}

std::string LiteralStart(std::string_view pattern) {
  std::string start;
  for (size_t at = 0; at < pattern.size() && pattern[at] != '%' && pattern[at] != '_'; ++at) {
    if (pattern[at] == '\\') ++at;
    start += pattern.substr(at, 1);
  }
  return start;
}

RangeSet PartsLike(const StoredType& stored, std::string_view pattern) {
  const Codec& codec = stored.codec;
  bool has_wildcard = false;
  std::string last;  // the literal text after all wildcards
  for (size_t at = 0; at < pattern.size(); ++at) {
    if (pattern[at] == '%' || pattern[at] == '_') {
      has_wildcard = true;
      last.clear();
      continue;
    }
    if (pattern[at] == '\\') ++at;
    // A trailing escape is an error, if a row gets that far.
    if (at == pattern.size()) {
      return codec.reversed() ? Everything() : StringsStartingWith(stored, LiteralStart(pattern));
    }
    last += pattern[at];
  }
  if (!has_wildcard && stored.type.kind != Type::CHAR)
    return PartsComparing(stored, plan::EQUAL, last);
  if (!codec.reversed()) return StringsStartingWith(stored, LiteralStart(pattern));
  // Padding would come first.
  if (stored.type.kind == Type::CHAR || codec.width() != 0 || !IsBare(codec)) return Everything();
  return StringsStartingWith(stored, HoldsCharacters(stored)
                                         ? ReverseCharacters(last, nullptr)
                                         : std::string(last.rbegin(), last.rend()));
}

}  // namespace hbase_fdw
