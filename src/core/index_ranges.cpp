#include "core/index_ranges.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <iterator>
#include <limits>
#include <utility>

#include "client/bytes.h"
#include "core/box_finder.h"
#include "core/characters.h"
#include "core/comparison.h"
#include "core/key_part_ranges.h"

namespace hbase_fdw {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kUndecoded = "\x01";
constexpr std::string_view kDecoded = "\x02";
constexpr std::string_view kEndOfImage = "\0\x01"sv;
constexpr size_t kMaxStringBytes = 256;
constexpr uint64_t kSignBit = 1ULL << 63U;

std::string ImageOf(double number) {
  const auto bits = std::bit_cast<uint64_t>(
      std::isnan(number) ? std::numeric_limits<double>::quiet_NaN() : number + 0.0);
  return BigEndian((bits & kSignBit) != 0 ? ~bits : bits ^ kSignBit);
}

// Nothing for a numeric that no double is near.
std::optional<std::string> ImageOf(Kind kind, const Value& value) {
  if (const auto* integer = std::get_if<int64_t>(&value)) {
    return BigEndian(static_cast<uint64_t>(*integer) ^ kSignBit);
  }
  if (const auto* number = std::get_if<double>(&value)) return ImageOf(*number);
  if (const auto* decimal = std::get_if<Decimal>(&value)) {
    const std::optional<double> number = decimal->ToFloat<double>();
    return number ? std::optional(ImageOf(*number)) : std::nullopt;
  }
  std::string_view text = std::get<std::string_view>(value);
  if (kind == plan::Type::CHAR) text = WithoutTrailingBlanks(text);
  return std::string(text.substr(0, kMaxStringBytes));
}

// Unequal values may share an image, so every bound is inclusive.
KeyRange ImagesMatching(Kind kind, plan::Function function, const Value& value) {
  if (function == plan::LIKE) {
    const std::string start = LiteralStart(std::get<std::string_view>(value));
    return StartingWith(ImageOf(kind, std::string_view(start)).value_or(""));
  }
  const std::optional<std::string> image = ImageOf(kind, value);
  if (!image) return {};
  return {AdmitsLess(function) ? "" : *image, AdmitsGreater(function) ? "" : KeyAfter(*image)};
}

class IndexFields : public KeyFields {
 public:
  IndexFields(const IndexColumnPlaces& places, const plan::Mapping& mapping)
      : places_(places), mapping_(mapping) {}

  [[nodiscard]] size_t size() const override { return places_.size(); }

  [[nodiscard]] std::optional<size_t> FieldOf(size_t column) const override {
    const auto place = std::ranges::find(places_, std::optional(column));
    return place == places_.end() ? std::nullopt : std::optional<size_t>(place - places_.begin());
  }

  [[nodiscard]] RangeSet Matching(size_t field, plan::Function function,
                                  const std::vector<Value>& values) const override {
    const Kind kind = mapping_.columns(static_cast<int>(places_[field].value_or(0))).type().kind();
    std::vector<KeyRange> ranges;
    ranges.reserve(values.size());
    for (const Value& value : values) ranges.push_back(ImagesMatching(kind, function, value));
    return Union(std::move(ranges));
  }

  [[nodiscard]] RangeSet Nulls(size_t /*field*/) const override { return Everything(); }

 private:
  const IndexColumnPlaces& places_;
  const plan::Mapping& mapping_;
};

std::string Extended(std::string prefix, std::string_view image) {
  for (const char byte : image) {
    prefix += byte;
    if (byte == '\0') prefix += '\xFF';
  }
  return prefix;
}

KeyRange EntriesBetween(const std::string& prefix, const KeyRange& images) {
  return {Extended(prefix, images.start).append(kEndOfImage),
          images.stop.empty() ? StartingWith(prefix).stop : Extended(prefix, images.stop)};
}

// Single images lengthen the prefixes so far, and anything wider ends them in a range.
void AddEntries(const Box& box, size_t limit, std::vector<KeyRange>& entries) {
  std::vector<std::string> prefixes = {std::string(kDecoded)};
  for (const RangeSet& field : box) {
    const bool is_too_many = prefixes.size() > 1 && prefixes.size() * field.size() > limit;
    if (field == Everything() || is_too_many) break;
    std::vector<std::string> longer;
    for (const std::string& prefix : prefixes) {
      for (const KeyRange& images : field) {
        if (images.IsSingleKey()) {
          longer.push_back(Extended(prefix, images.start).append(kEndOfImage));
        } else {
          entries.push_back(EntriesBetween(prefix, images));
        }
      }
    }
    prefixes = std::move(longer);
  }
  std::ranges::transform(prefixes, std::back_inserter(entries), StartingWith);
}

}  // namespace

std::optional<RangeSet> EntryRangesFor(const IndexColumnPlaces& columns, const plan::Plan& plan) {
  const std::vector<Box> boxes = FindBoxes(IndexFields(columns, plan.mapping()), plan.conditions());
  std::vector<KeyRange> entries = {StartingWith(kUndecoded)};
  for (const Box& box : boxes) {
    // A row whose first column is NULL has no entry.
    if (box.front() == Everything()) return std::nullopt;
    AddEntries(box, kMaxCrossedRanges / boxes.size(), entries);
  }
  return Union(std::move(entries));
}

}  // namespace hbase_fdw
