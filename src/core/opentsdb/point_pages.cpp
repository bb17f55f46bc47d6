#include "core/opentsdb/point_pages.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <functional>

#include "client/bytes.h"
#include "core/cell_map.h"
#include "core/vector.h"

namespace hbase_fdw {
namespace {

using plan::CellAddress;

constexpr size_t kPageEntries = 4096;
constexpr size_t kPageKeyBytes = 1U << 20U;

std::string Fault(PointFault fault, std::string_view what) {
  return fmt::format("{}{}", static_cast<char>(fault), what);
}

}  // namespace

PointPages::PointPages(const plan::Plan& plan)
    : mapping_(plan.mapping()),
      is_sampled_(plan.has_sample() ? plan.sample().probability() : 1),
      random_(plan.has_sample() ? std::random_device()() : 0) {}

void PointPages::Take(plan::Page& page) {
  std::ranges::move(*page.mutable_series_rows(), std::back_inserter(waiting_));
  page.clear_series_rows();
}

std::optional<plan::Page> PointPages::Next() {
  if (next_ == count_ && waiting_.empty()) return std::nullopt;
  plan::Page page;
  plan::Rows& rows = *page.mutable_rows();
  for (int i = 0; i < mapping_.cells_size(); ++i) rows.add_cells();
  while (page.points_read() < kPageEntries && rows.keys().data().size() < kPageKeyBytes) {
    if (next_ < count_) {
      if (is_sampled_(random_)) Append(EntryAt(next_), rows);
      ++next_;
      page.set_points_read(page.points_read() + 1);
    } else if (waiting_.empty()) {
      break;
    } else {
      BeginRow();
      page.set_histograms_skipped(page.histograms_skipped() + points_.histograms);
    }
  }
  return page;
}

void PointPages::BeginRow() {
  row_ = std::move(waiting_.front());
  waiting_.pop_front();
  key_ = SeriesKey::Split(mapping_.series(), row_.key());
  key_parts_.clear();
  for (const CellAddress& cell : mapping_.cells()) key_parts_.push_back(PartOfKey(cell));
  cells_ = UnpackStampedCells(row_.cells());
  if (mapping_.series().annotations()) {
    std::erase_if(cells_, std::not_fn(IsAnnotation));
    count_ = cells_.size();
  } else {
    points_ = ReadPoints(cells_, mapping_.series().duplicates());
    const auto is_covered = [&](const auto& point) {
      return std::optional(point.offset).value_or(kHourMillis) < row_.first_offset();
    };
    std::erase_if(points_.points, is_covered);
    std::erase_if(points_.corrupt, is_covered);
    count_ = points_.points.size() + points_.corrupt.size();
  }
  next_ = 0;
}

std::optional<std::string> PointPages::PartOfKey(const CellAddress& cell) const {
  if (!key_) return std::nullopt;
  if (cell.part() == CellAddress::TAGS) return std::string(key_->tags);
  if (cell.part() == CellAddress::METRIC && !key_->IsGlobal())
    return UidBytes(ReadUid(key_->metric));
  const auto& tags = mapping_.series().tags();
  const auto tag = std::ranges::find(tags, cell.qualifier(), &plan::Series::Tag::name);
  if (cell.part() != CellAddress::TAG || tag == tags.end()) return std::nullopt;
  std::optional<std::string> last;
  for (const auto& [name, value] : TagPairs(mapping_.series(), key_->tags)) {
    if (name == tag->uid()) last = UidBytes(value);
  }
  return last;
}

PointPages::Entry PointPages::EntryAt(size_t index) const {
  if (!key_) {
    return {.fault = Fault(PointFault::kCorrupt,
                           "its key does not have a length that the widths "
                           "of the uids and the salt allow")};
  }
  if (mapping_.series().annotations()) return {.annotation = cells_[index].value};
  if (index >= points_.points.size()) {
    const CorruptPoint& corrupt = points_.corrupt[index - points_.points.size()];
    return {.offset = corrupt.offset,
            .fault = Fault(
                PointFault::kCorrupt,
                fmt::format(R"(cell "{}" holds "{}": {})", Printable(corrupt.cell->qualifier, 32),
                            Printable(corrupt.cell->value, 32), corrupt.fault))};
  }
  const Point& point = points_.points[index];
  if (point.has_rival)
    return {.offset = point.offset,
            .fault = Fault(PointFault::kDuplicate, BigEndian(key_->HourMillis() + point.offset))};
  return {point.offset, &point};
}

void PointPages::Append(const Entry& entry, plan::Rows& rows) const {
  AppendString(*rows.mutable_keys(), row_.key());
  rows.mutable_handed_back()->push_back(1);
  for (int i = 0; i < mapping_.cells_size(); ++i) {
    plan::Strings& cell = *rows.mutable_cells(i);
    const CellAddress::Part part = mapping_.cells(i).part();
    if (part == CellAddress::POINT_TIME && key_ && entry.offset) {
      AppendString(cell, BigEndian(key_->HourMillis() + *entry.offset));
    } else if (part == CellAddress::POINT_VALUE && entry.point) {
      AppendString(cell, BigEndian(std::bit_cast<uint64_t>(entry.point->AsDouble())));
    } else if (part == CellAddress::POINT_INTEGER && entry.point && !entry.point->is_float) {
      AppendString(cell, BigEndian(std::get<int64_t>(entry.point->Value())));
    } else if (part == CellAddress::ANNOTATION) {
      AppendString(cell, entry.annotation);
    } else {
      AppendString(cell, part == CellAddress::FAULT ? entry.fault : key_parts_[i]);
    }
  }
}

}  // namespace hbase_fdw
