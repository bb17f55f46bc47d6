// A box becomes ranges from left to right: single values lengthen the prefixes so far, and anything
// wider ends them in a range. Regions seek by what the boxes say of the later parts.
#include "core/key_ranges.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "core/key_boxes.h"
#include "core/ordered_encoding.h"

namespace hbase_fdw {
namespace {

constexpr size_t kMaxDelimitedBound = 256;
constexpr size_t kMaxPieceRangeBytes = 64U << 10U;  // they travel with every page

// The keys that end here, as they are or without their last separators.
KeyRange KeysEndingAt(const KeyPrefix& prefix) {
  return {prefix.Finished(), KeyAfter(prefix.bytes)};
}

class RangeMaker {
 public:
  RangeMaker(const RowKeyLayout& layout, const std::vector<Box>& boxes)
      : layout_(layout),
        limit_(kMaxCrossedRanges / std::max<size_t>(boxes.size(), 1)),
        pieces_used_(layout.size()) {
    for (const Box& box : boxes) AddBox(box);
  }

  RangeSet TakeRanges() { return Union(std::move(ranges_)); }
  // How many leading pieces the ranges limit as much as the boxes do.
  [[nodiscard]] size_t pieces_used() const { return pieces_used_; }

 private:
  void AddBox(const Box& box) {
    std::vector<KeyPrefix> prefixes(1);
    for (size_t piece = 0; piece < layout_.size() && !prefixes.empty(); ++piece) {
      RangeSet parts = PartsAt(box, piece, prefixes.size());
      if (prefixes.size() > 1 && parts.size() > 1 && prefixes.size() * parts.size() > limit_) {
        parts = Hull(parts);
        pieces_used_ = std::min(pieces_used_, piece);
      }
      std::vector<KeyPrefix> longer;
      for (const KeyPrefix& prefix : prefixes) {
        for (const KeyRange& part : parts) {
          if (part.IsSingleKey()) {
            longer.emplace_back(prefix).Append(layout_[piece], part.start);
          } else {
            AddPart(piece, prefix, part);
          }
        }
      }
      prefixes = std::move(longer);
    }
    for (const KeyPrefix& key : prefixes) {
      if (!key.bytes.empty()) ranges_.push_back(KeysEndingAt(key));
    }
  }

  [[nodiscard]] RangeSet PartsAt(const Box& box, size_t piece, size_t prefixes) const {
    const KeyPiece& place = layout_[piece];
    if (place.IsLiteral()) return {Only(place.literal)};
    if (!place.salt || box[piece] != Everything() || !CanNarrowAt(box, piece) ||
        place.salt->BucketCount() * static_cast<double>(prefixes) > static_cast<double>(limit_)) {
      return box[piece];
    }
    RangeSet buckets;
    std::ranges::transform(place.salt->Buckets(), std::back_inserter(buckets), Only);
    return buckets;
  }

  // A salt's buckets are worth listing only if they lead to a limit on what follows.
  [[nodiscard]] bool CanNarrowAt(const Box& box, size_t piece) const {
    for (; piece < layout_.size() && box[piece] == Everything(); ++piece) {
      const KeyPiece& place = layout_[piece];
      if (!place.IsLiteral() && (!place.salt || place.salt->BucketCount() > kMaxListedBuckets)) {
        return false;
      }
    }
    return piece < layout_.size();
  }

  // Adds the keys that begin with `prefix` and go on with bytes in `part`.
  void AddPart(size_t piece, const KeyPrefix& prefix, const KeyRange& part) {
    pieces_used_ = std::min(pieces_used_, piece + 1);
    if (part.start.empty() && prefix.kept_size < prefix.bytes.size()) {
      ranges_.push_back(KeysEndingAt(prefix));
    }
    if (TerminatorOf(layout_, piece, "").empty()) {
      std::ranges::move(KeysBetween(piece, prefix.bytes, part), std::back_inserter(ranges_));
    } else {
      AddTerminatedPart(piece, prefix.bytes, part);
    }
  }

  void AddTerminatedPart(size_t piece, const std::string& prefix, KeyRange part) {
    const auto keys_with = [&](const std::string& value) {
      return StartingWith((prefix + value).append(TerminatorOf(layout_, piece, value)));
    };
    if (part.stop.size() > kMaxDelimitedBound) {
      part.stop = StartingWith(part.stop.substr(0, kMaxDelimitedBound)).stop;
    }
    // "a" < "a1", yet "a|x" > "a1|x": a prefix of a bound can sort after it once delimited.
    for (size_t size = 0; size < part.stop.size(); ++size) {
      const std::string value = part.stop.substr(0, size);
      if (value >= part.start) ranges_.push_back(keys_with(value));
    }
    RangeSet keys = KeysBetween(piece, prefix, part);
    if (part.start.ends_with('\0') && piece + 1 < layout_.size()) {
      keys = Difference(keys, {keys_with(part.start.substr(0, part.start.size() - 1))});
    }
    std::ranges::move(keys, std::back_inserter(ranges_));
  }

  [[nodiscard]] RangeSet KeysBetween(size_t piece, const std::string& prefix,
                                     const KeyRange& part) const {
    const KeyPiece& place = layout_[piece];
    // A bound longer than the part lies just after all keys that have its first bytes.
    const auto key_at = [&](const std::string& bound) {
      const size_t width = place.ShowsOwnLength()
                               ? OrderedLength(place.stored.codec, bound).value_or(0)
                               : place.Width();
      if (piece + 1 == layout_.size() || width == 0 || bound.size() <= width) return prefix + bound;
      return StartingWith(prefix + bound.substr(0, width)).stop;
    };
    KeyRange keys{key_at(part.start),
                  part.stop.empty() ? StartingWith(prefix).stop : key_at(part.stop)};
    if (keys.start.empty() && !part.start.empty()) return {};  // after the last possible key
    return Union({std::move(keys)});
  }

  const RowKeyLayout& layout_;
  size_t limit_;  // of ranges for each box
  size_t pieces_used_;
  std::vector<KeyRange> ranges_;
};

RangeSet BytesOfPiece(const std::vector<Box>& boxes, size_t piece) {
  std::vector<KeyRange> ranges;
  for (const Box& box : boxes) ranges.insert(ranges.end(), box[piece].begin(), box[piece].end());
  RangeSet merged = Union(std::move(ranges));
  size_t bytes = 0;
  for (const KeyRange& range : merged) bytes += range.start.size() + range.stop.size();
  return bytes > kMaxPieceRangeBytes ? Hull(merged) : merged;
}

// A column that shows the whole key beside the template is a template of its own.
RangeSet WholeKeyRanges(const plan::Plan& plan) {
  for (const plan::Column& column : plan.mapping().columns()) {
    if (!column.has_whole_key() || column.codec().has_charset() || column.type().has_precision()) {
      continue;
    }
    const StoredType stored{{column.type().kind()}, column.codec()};
    if (!NarrowsWholeKey(stored)) continue;
    const RowKeyLayout key = {{"", stored}};
    const auto is_it = [&](const plan::Column& other) { return &other == &column; };
    return RangeMaker(key, BoxesAsWholeKey(key, plan, is_it)).TakeRanges();
  }
  return Everything();
}

void Describe(const KeyRange& range, plan::KeyRange& message) {
  message.mutable_low()->set_row(range.start);
  message.mutable_low()->set_inclusive(true);
  if (!range.stop.empty()) message.mutable_high()->set_row(range.stop);
}

}  // namespace

RangeSet KeyRangesFor(const RowKeyLayout& layout, const plan::Plan& plan) {
  if (layout.empty()) return Everything();
  RangeMaker maker(layout, BoxesFor(layout, plan.mapping(), plan.conditions()));
  return Intersection(maker.TakeRanges(), WholeKeyRanges(plan));
}

bool NarrowsWholeKey(const StoredType& stored) {
  // Such a column is not canonical, so its value must be the bytes as they are.
  const plan::Codec& codec = stored.codec;
  return (stored.type.kind == plan::Type::TEXT || stored.type.kind == plan::Type::BYTEA) &&
         !stored.type.precision && stored.charset == nullptr && codec.width() == 0 &&
         codec.encoding() != plan::ENCODING_HIVE && codec.encoding() != plan::ENCODING_ORDERED;
}

void AddPieceRanges(const RowKeyLayout& layout, plan::Plan& plan) {
  if (layout.size() < 2) return;
  const std::vector<Box> boxes = BoxesFor(layout, plan.mapping(), plan.conditions());
  DescribePieceRanges(boxes, RangeMaker(layout, boxes).pieces_used(), layout.size(), plan);
}

void DescribePieceRanges(const std::vector<Box>& boxes, size_t first, size_t pieces,
                         plan::Plan& plan) {
  for (size_t piece = first; piece < pieces; ++piece) {
    const RangeSet ranges = BytesOfPiece(boxes, piece);
    if (ranges == Everything()) continue;
    while (std::cmp_less(plan.piece_ranges_size(), pieces)) plan.add_piece_ranges();
    plan::PieceRanges& message = *plan.mutable_piece_ranges(static_cast<int>(piece));
    for (const KeyRange& range : ranges) Describe(range, *message.add_ranges());
  }
}

RangeSet KeysStartingWith(const KeyPrefix& prefix) {
  return {{prefix.Finished(), StartingWith(prefix.bytes).stop}};
}

}  // namespace hbase_fdw
