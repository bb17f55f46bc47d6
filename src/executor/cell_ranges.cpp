#include "executor/cell_ranges.h"

#include <algorithm>

#include "client/bytes.h"
#include "core/key_boxes.h"

namespace hbase_fdw {
namespace {

using plan::CellAddress;

constexpr size_t kMaxQualifierRanges = 1000;  // they travel with every page

// The bytes that a part of a cell may have: the ranges that it would give, were it the whole key.
RangeSet RangesOfPart(const TableMapping& table, Source source, CellAddress::Part part,
                      const plan::Plan& plan) {
  const auto column = std::ranges::find(table.columns, source, &ColumnMapping::source);
  // Of two columns with one source, the plan does not say which a condition is about.
  if (std::ranges::count(table.columns, source, &ColumnMapping::source) != 1) return Everything();
  const StoredType& stored = column->codec.stored;
  constexpr int kMillisecondDigits = 3;
  if (source != Source::kQualifier && stored.type.precision &&
      (!IsTimestamp(stored.type.kind) || *stored.type.precision < kMillisecondDigits)) {
    return Everything();  // The type modifier gives other bytes the same value.
  }
  const auto reads_part = [&](const plan::Column& other) {
    return other.has_cell() && plan.mapping().cells(static_cast<int>(other.cell())).part() == part;
  };
  std::vector<KeyRange> ranges;
  for (const Box& box : BoxesAsWholeKey({{"", stored}}, plan, reads_part)) {
    ranges.insert(ranges.end(), box.front().begin(), box.front().end());
  }
  return Union(std::move(ranges));
}

void DescribeQualifiers(const RangeSet& qualifiers, plan::CellRanges& message) {
  const bool is_short = qualifiers.size() <= kMaxQualifierRanges;
  for (const KeyRange& range :
       is_short ? qualifiers : RangeSet{{qualifiers.front().start, qualifiers.back().stop}}) {
    if (range == KeyRange{}) continue;
    plan::KeyRange& bounds = *message.add_qualifiers();
    if (!range.start.empty()) {
      bounds.mutable_low()->set_row(range.start);
      bounds.mutable_low()->set_inclusive(true);
    }
    if (!range.stop.empty()) bounds.mutable_high()->set_row(range.stop);
  }
}

}  // namespace

bool AddCellRanges(const TableMapping& table, plan::Plan& plan) {
  RangeSet families = RangesOfPart(table, Source::kFamilyName, CellAddress::FAMILY, plan);
  const RangeSet qualifiers = RangesOfPart(table, Source::kQualifier, CellAddress::QUALIFIER, plan);
  // HBase has no negative timestamp.
  const RangeSet times = Intersection(
      RangesOfPart(table, Source::kTimestamp, CellAddress::TIMESTAMP, plan), {{"", "\x80"}});
  if (!table.families.empty()) families = Intersection(families, {Only(table.families.front())});
  if (families.empty() || qualifiers.empty() || times.empty()) return false;

  plan::CellRanges& message = *plan.mutable_cell_ranges();
  if (std::ranges::all_of(families, &KeyRange::IsSingleKey)) {
    for (const KeyRange& family : families) message.add_families(family.start);
  }
  DescribeQualifiers(qualifiers, message);
  message.set_min_timestamp(
      ReadBigEndian<int64_t>(times.front().start + std::string(sizeof(int64_t), '\0')));
  return true;
}

}  // namespace hbase_fdw
