// The row keys of OpenTSDB's data table. See opentsdb.proto.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "opentsdb.pb.h"

namespace hbase_fdw {

inline constexpr uint32_t kHourMillis = 3'600'000;
inline constexpr uint32_t kHourBytes = 4;
inline constexpr uint32_t kMaxUidBytes = 8;
inline constexpr uint32_t kMaxSaltBuckets = 65'536;

// Each has uids of its own. The order is that of Series.named.
enum class UidKind : uint8_t { kMetric, kTagName, kTagValue };
inline constexpr std::array kUidKinds = {UidKind::kMetric, UidKind::kTagName, UidKind::kTagValue};

// OpenTSDB's settings, which its tables do not record.
struct SeriesLayout {
  plan::Series series;
  uint32_t salt_buckets = 1;  // it does not matter without a salt
  std::string uid_table;

  [[nodiscard]] uint32_t Width(UidKind kind) const;
  [[nodiscard]] std::string Salt(uint32_t bucket) const;
};

// Big-endian, of up to 8 bytes.
uint64_t ReadUid(std::string_view bytes);
std::string UidBytes(uint64_t uid, size_t width = kMaxUidBytes);

// It views the key.
struct SeriesKey {
  std::string_view salt;
  std::string_view metric;
  uint32_t hour = 0;  // in seconds since 1970
  std::string_view tags;

  // Nothing if the key does not have a length that the widths allow.
  static std::optional<SeriesKey> Split(const plan::Series& series, std::string_view key);

  [[nodiscard]] bool IsGlobal() const { return tags.empty() && ReadUid(metric) == 0; }
  [[nodiscard]] int64_t HourMillis() const { return int64_t{hour} * 1000; }
  // Its bucket is the remainder of this.
  [[nodiscard]] uint32_t Hash() const;
};

// The uids of each tag's name and value. Bytes that are left over are ignored.
std::vector<std::pair<uint64_t, uint64_t>> TagPairs(const plan::Series& series,
                                                    std::string_view tags);

}  // namespace hbase_fdw
