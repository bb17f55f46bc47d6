#include "core/opentsdb/series_key.h"

#include "client/bytes.h"

namespace hbase_fdw {

uint32_t SeriesLayout::Width(UidKind kind) const {
  if (kind == UidKind::kMetric) return series.metric_width();
  return kind == UidKind::kTagName ? series.tagk_width() : series.tagv_width();
}

std::string SeriesLayout::Salt(uint32_t bucket) const {
  // Java's shifts wrap around at 32 bits, so a wider salt has the bucket twice.
  return UidBytes(uint64_t{bucket} << 32U | bucket, series.salt_width());
}

uint64_t ReadUid(std::string_view bytes) {
  uint64_t uid = 0;
  for (const char byte : bytes) uid = uid << 8U | static_cast<unsigned char>(byte);
  return uid;
}

std::string UidBytes(uint64_t uid, size_t width) {
  return BigEndian(uid).substr(kMaxUidBytes - width);
}

std::optional<SeriesKey> SeriesKey::Split(const plan::Series& series, std::string_view key) {
  const size_t hour_at = series.salt_width() + series.metric_width();
  const size_t tags_at = hour_at + kHourBytes;
  if (key.size() < tags_at ||
      (key.size() - tags_at) % (series.tagk_width() + series.tagv_width()) != 0) {
    return std::nullopt;
  }
  return SeriesKey{key.substr(0, series.salt_width()),
                   key.substr(series.salt_width(), series.metric_width()),
                   ReadBigEndian<uint32_t>(key.substr(hour_at)), key.substr(tags_at)};
}

uint32_t SeriesKey::Hash() const {
  if (IsGlobal()) return 0;
  uint32_t hash = 1;  // as Java's Arrays.hashCode
  for (const std::string_view part : {metric, tags}) {
    for (const char byte : part) hash = (31 * hash) + static_cast<int8_t>(byte);
  }
  return static_cast<int32_t>(hash) < 0 ? -hash : hash;
}

std::vector<std::pair<uint64_t, uint64_t>> TagPairs(const plan::Series& series,
                                                    std::string_view tags) {
  std::vector<std::pair<uint64_t, uint64_t>> pairs;
  const size_t width = series.tagk_width() + series.tagv_width();
  for (; tags.size() >= width; tags.remove_prefix(width)) {
    pairs.emplace_back(ReadUid(tags.substr(0, series.tagk_width())),
                       ReadUid(tags.substr(series.tagk_width(), series.tagv_width())));
  }
  return pairs;
}

}  // namespace hbase_fdw
