#include "core/opentsdb/layout_check.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <vector>

#include "client/bytes.h"
#include "core/opentsdb/uid_table.h"
#include "core/row_sampler.h"

namespace hbase_fdw {
namespace {

// Those that have a whole hour and a metric with a name, or are of global annotations.
std::vector<SeriesKey> FittingKeys(const std::shared_ptr<Cluster>& cluster,
                                   const SeriesLayout& layout, const std::set<std::string>& keys) {
  std::vector<SeriesKey> fitting;
  std::vector<uint64_t> metrics;
  for (const std::string& bytes : keys) {
    const std::optional<SeriesKey> key = SeriesKey::Split(layout.series, bytes);
    if (!key || key->HourMillis() % kHourMillis != 0) continue;
    fitting.push_back(*key);
    metrics.push_back(ReadUid(key->metric));
  }
  std::set<uint64_t> named;
  UidTable(cluster, layout).ReadNames(UidKind::kMetric, metrics, [&](uint64_t uid, auto /*name*/) {
    named.insert(uid);
    return true;
  });
  std::erase_if(fitting, [&](const SeriesKey& key) {
    return !key.IsGlobal() && !named.contains(ReadUid(key.metric));
  });
  return fitting;
}

size_t CountInTheirBuckets(const SeriesLayout& layout, uint32_t buckets,
                           const std::vector<SeriesKey>& keys) {
  return std::ranges::count_if(
      keys, [&](const SeriesKey& key) { return key.salt == layout.Salt(key.Hash() % buckets); });
}

// Each of these changes a setting only if another fits more of the data.

void FitWidths(const UidTable& uids, plan::Series& series) {
  const auto stored = [&](UidKind kind, uint32_t given) {
    const size_t width = uids.StoredWidth(kind).value_or(given);
    return width <= kMaxUidBytes ? static_cast<uint32_t>(width) : given;
  };
  series.set_metric_width(stored(UidKind::kMetric, series.metric_width()));
  series.set_tagk_width(stored(UidKind::kTagName, series.tagk_width()));
  series.set_tagv_width(stored(UidKind::kTagValue, series.tagv_width()));
}

std::vector<SeriesKey> FitSaltWidth(const std::shared_ptr<Cluster>& cluster,
                                    const std::set<std::string>& keys, SeriesLayout& layout) {
  std::vector<SeriesKey> best = FittingKeys(cluster, layout, keys);
  SeriesLayout other = layout;
  for (uint32_t width = 0; width <= kMaxUidBytes && best.size() < keys.size(); ++width) {
    other.series.set_salt_width(width);
    std::vector<SeriesKey> fitting = FittingKeys(cluster, other, keys);
    if (fitting.size() <= best.size()) continue;
    best = std::move(fitting);
    layout = other;
  }
  return best;
}

void FitBuckets(const std::vector<SeriesKey>& keys, SeriesLayout& layout) {
  const uint32_t most = layout.series.salt_width() == 1 ? 256 : kMaxSaltBuckets;
  size_t best = CountInTheirBuckets(layout, layout.salt_buckets, keys);
  for (uint32_t buckets = 1; buckets <= most && best < keys.size(); ++buckets) {
    const size_t count = CountInTheirBuckets(layout, buckets, keys);
    if (count <= best) continue;
    best = count;
    layout.salt_buckets = buckets;
  }
}

std::string AsOptions(const SeriesLayout& layout) {
  std::vector<std::string> options;
  options.reserve(kUidKinds.size());
  for (const UidKind kind : kUidKinds) {
    options.push_back(fmt::format("{} '{}'", WidthOption(kind), layout.Width(kind)));
  }
  const uint32_t salt = layout.series.salt_width();
  return fmt::format("{}, salt_width '{}'{}", fmt::join(options, ", "), salt,
                     salt == 0 ? "" : fmt::format(", salt_buckets '{}'", layout.salt_buckets));
}

}  // namespace

std::optional<Error> CheckSeriesLayout(const std::shared_ptr<Cluster>& cluster,
                                       const std::string& table, const std::string& family,
                                       const SeriesLayout& layout, size_t sample_rows) {
  std::set<std::string> keys;
  SampleRows(*cluster, {table, sample_rows, {family}}, [&](const RowPage& page) {
    for (const Cell& cell : page.cells) keys.emplace(cell.row);
  });
  SeriesLayout fitted = layout;
  FitWidths(UidTable(cluster, layout), fitted.series);
  const std::vector<SeriesKey> fitting = FitSaltWidth(cluster, keys, fitted);
  if (fitting.empty() && !keys.empty()) {
    return Error(
        sqlstate::kFdwInvalidAttributeValue,
        fmt::format(R"(HBase table "{}" does not hold OpenTSDB's data for the names in "{}")",
                    table, layout.uid_table),
        fmt::format(R"(Under no width of salt has any of {} sampled keys a whole hour and a )"
                    R"(metric with a name. One is "{}".)",
                    keys.size(), Printable(*keys.begin())),
        "Check the options table_name and uid_table.");
  }
  if (fitted.series.salt_width() > 0) FitBuckets(fitting, fitted);
  if (AsOptions(fitted) == AsOptions(layout)) return std::nullopt;
  return Error(
      sqlstate::kFdwInvalidAttributeValue,
      fmt::format(R"(the widths or the salt do not fit OpenTSDB's table "{}")", table),
      fmt::format(R"(The settings are {}. They were tested on {} keys, and on the uids in "{}".)",
                  AsOptions(layout), keys.size(), layout.uid_table),
      fmt::format("These would fit: {}.", AsOptions(fitted)));
}

}  // namespace hbase_fdw
