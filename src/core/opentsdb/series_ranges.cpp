#include "core/opentsdb/series_ranges.h"

#include <algorithm>

#include "core/box_finder.h"
#include "core/calendar.h"
#include "core/comparison.h"
#include "core/key_ranges.h"

namespace hbase_fdw {
namespace {

using plan::CellAddress;
using plan::UidVerdicts;

// The fields of a box.
constexpr size_t kMetric = 0;
constexpr size_t kHour = 1;

constexpr int64_t kSecondsBefore2000 = kDaysFrom1970To2000 * kSecondsPerDay;
// Up to so many uids are listed without asking which of them have a name.
constexpr uint64_t kShortRun = 64;

uint64_t Greatest(size_t width) { return UINT64_MAX >> (8 * (kMaxUidBytes - width)); }

// Both ends are included. The first must fit the width.
KeyRange Between(uint64_t first, uint64_t last, size_t width) {
  return {UidBytes(first, width), last >= Greatest(width) ? "" : UidBytes(last + 1, width)};
}

bool MayPass(int verdict) {
  return verdict == UidVerdicts::HOLDS || verdict == UidVerdicts::HAND_BACK;
}

class SeriesFields final : public KeyFields {
 public:
  explicit SeriesFields(const plan::Mapping& mapping) : mapping_(mapping) {}

  [[nodiscard]] size_t size() const override { return 2; }

  [[nodiscard]] std::optional<size_t> FieldOf(size_t index) const override {
    const plan::Column& column = mapping_.columns(static_cast<int>(index));
    if (column.type().kind() == plan::Type::TIMESTAMPTZ) return kHour;
    const CellAddress::Part part = mapping_.cells(static_cast<int>(column.cell())).part();
    return part == CellAddress::METRIC ? std::optional(kMetric) : std::nullopt;
  }

  // Only a time is ever compared.
  [[nodiscard]] RangeSet Matching(size_t /*field*/, plan::Function function,
                                  const std::vector<Value>& values) const override {
    const bool has_start = !AdmitsLess(function);
    const bool has_end = !AdmitsGreater(function);
    std::vector<KeyRange> hours;
    for (const Value& value : values) {
      const int64_t micros = std::get<int64_t>(value);
      const int64_t second = FloorDivide(micros, kMicrosPerSecond) + kSecondsBefore2000;
      const int64_t first = has_start ? std::max<int64_t>(second - (kHourMillis / 1000) + 1, 0) : 0;
      const bool ends_before = function == plan::LESS && micros % kMicrosPerSecond == 0;
      const int64_t last = has_end ? second - (ends_before ? 1 : 0) : INT64_MAX;
      if (first <= last && first <= UINT32_MAX) hours.push_back(Between(first, last, kHourBytes));
    }
    return Union(std::move(hours));
  }

  // A time that is NULL, under on_error, may be in any row.
  [[nodiscard]] RangeSet Nulls(size_t /*field*/) const override { return Everything(); }

  [[nodiscard]] RangeSet Passing(size_t /*field*/, const UidVerdicts& verdicts) const override {
    const size_t width = mapping_.series().metric_width();
    std::vector<KeyRange> uids;
    if (MayPass(verdicts.if_missing())) uids.push_back(Between(0, 0, width));
    for (int run = 0; run < verdicts.verdicts_size(); ++run) {
      const uint64_t first = run == 0 ? 0 : verdicts.bounds(run - 1);
      const bool is_last = run == verdicts.bounds_size();
      if (MayPass(verdicts.verdicts(run)) && first <= Greatest(width) &&
          (is_last || first < verdicts.bounds(run))) {
        uids.push_back(Between(first, is_last ? UINT64_MAX : verdicts.bounds(run) - 1, width));
      }
    }
    return Union(std::move(uids));
  }

 private:
  const plan::Mapping& mapping_;
};

RangeSet After(const std::string& prefix, const RangeSet& rests) {
  RangeSet keys;
  for (const KeyRange& rest : rests) {
    keys.push_back(
        {prefix + rest.start, rest.stop.empty() ? StartingWith(prefix).stop : prefix + rest.stop});
  }
  return keys;
}

void Append(std::vector<KeyRange>& ranges, RangeSet more) {
  std::ranges::move(more, std::back_inserter(ranges));
}

// Makes the ranges of what follows the salt.
class UnsaltedRanges {
 public:
  UnsaltedRanges(size_t width, size_t limit, const MetricLister& list_metrics)
      : width_(width), limit_(limit), list_metrics_(list_metrics) {}

  void Add(const Box& box) {
    if (box[kHour] == Everything()) {
      Append(ranges_, box[kMetric]);
      return;
    }
    const RangeSet hours = box[kHour].size() > limit_ / kShortRun ? Hull(box[kHour]) : box[kHour];
    std::vector<KeyRange> listed;
    for (const uint64_t metric : MetricsIn(box[kMetric], limit_ / hours.size())) {
      listed.push_back(Between(metric, metric, width_));
      Append(ranges_, After(listed.back().start, hours));
    }
    RangeSet unlisted = Difference(box[kMetric], listed);
    has_unlisted_ |= !unlisted.empty();
    Append(ranges_, std::move(unlisted));
  }

  RangeSet Finish() { return Union(std::move(ranges_)); }
  [[nodiscard]] bool has_unlisted() const { return has_unlisted_; }

 private:
  std::vector<uint64_t> MetricsIn(const RangeSet& ranges, size_t most) {
    std::vector<uint64_t> metrics;
    for (const KeyRange& range : ranges) {
      const uint64_t first = ReadUid(range.start);
      const uint64_t last = range.stop.empty() ? Greatest(width_) : ReadUid(range.stop) - 1;
      if (last - first < kShortRun) {
        for (uint64_t i = 0; i <= last - first; ++i) metrics.push_back(first + i);
      } else {
        if (!named_) named_ = list_metrics_(kMaxCrossedRanges);
        metrics.insert(metrics.end(), std::ranges::lower_bound(*named_, first),
                       std::ranges::upper_bound(*named_, last));
      }
      if (metrics.size() > most) return {};
    }
    return metrics;
  }

  size_t width_;
  size_t limit_;  // of ranges for each box
  const MetricLister& list_metrics_;
  std::optional<std::vector<uint64_t>> named_;
  std::vector<KeyRange> ranges_;
  bool has_unlisted_ = false;
};

// Keys of no listed bucket stay in, so that too low a salt_buckets loses no row.
RangeSet InEachBucket(const SeriesLayout& layout, const RangeSet& unsalted) {
  std::vector<KeyRange> keys;
  std::vector<KeyRange> buckets;
  for (uint32_t bucket = 0; bucket < layout.salt_buckets; ++bucket) {
    Append(keys, After(layout.Salt(bucket), unsalted));
    buckets.push_back(StartingWith(layout.Salt(bucket)));
  }
  Append(keys, Difference(Everything(), Union(std::move(buckets))));
  return Union(std::move(keys));
}

void DescribeSeeking(const plan::Series& series, std::vector<Box> boxes, plan::Plan& plan) {
  std::vector<uint32_t> widths = {series.metric_width(), kHourBytes, 0};
  if (series.salt_width() > 0) widths.insert(widths.begin(), series.salt_width());
  for (const uint32_t width : widths) plan.mutable_mapping()->add_row_key()->set_width(width);
  for (Box& box : boxes) {
    if (series.salt_width() > 0) box.insert(box.begin(), Everything());
    box.push_back(Everything());
  }
  DescribePieceRanges(boxes, 0, widths.size(), plan);
}

}  // namespace

RangeSet SeriesRangesFor(const SeriesLayout& layout, plan::Plan& plan, bool seeks,
                         const MetricLister& list_metrics) {
  const std::vector<Box> boxes = FindBoxes(SeriesFields(plan.mapping()), plan.conditions());
  if (boxes.empty()) return {};
  const size_t limit =
      kMaxCrossedRanges / (layout.series.salt_width() > 0 ? layout.salt_buckets : 1);
  UnsaltedRanges maker(layout.series.metric_width(), limit / boxes.size(), list_metrics);
  for (const Box& box : boxes) maker.Add(box);
  RangeSet ranges = maker.Finish();
  const bool are_too_many = ranges.size() > 2 * limit;
  if (are_too_many) ranges = Hull(ranges);
  if (seeks && (are_too_many || maker.has_unlisted())) DescribeSeeking(layout.series, boxes, plan);
  return layout.series.salt_width() == 0 || ranges == Everything() ? ranges
                                                                   : InEachBucket(layout, ranges);
}

}  // namespace hbase_fdw
