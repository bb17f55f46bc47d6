// Reads OpenTSDB's table of names. It keeps nothing, and gives names as they are stored.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "client/cluster.h"
#include "core/opentsdb/series_key.h"
#include "core/range_set.h"

namespace hbase_fdw {

// From names to uids. Row 00 of it has counters instead.
inline constexpr const char* kUidFamily = "id";
inline constexpr const char* kFirstName = "\x01";

// As the table's qualifiers have it.
const char* NameOf(UidKind kind);
const char* WidthOption(UidKind kind);

class UidTable {
 public:
  // It returns whether to go on.
  using TakeName = std::function<bool(uint64_t uid, std::string_view name)>;

  // The layout must outlive it.
  UidTable(std::shared_ptr<Cluster> cluster, const SeriesLayout& layout)
      : cluster_(std::move(cluster)), layout_(layout) {}

  // Both go in the order of the uids.
  void ReadAllNames(UidKind kind, const TakeName& take) const;
  void ReadNames(UidKind kind, std::span<const uint64_t> uids, const TakeName& take) const;

  [[nodiscard]] std::vector<uint64_t> UidsOf(UidKind kind, const RangeSet& names,
                                             size_t most) const;
  // Whatever the layout says. Nothing if there is no uid of the kind.
  [[nodiscard]] std::optional<size_t> StoredWidth(UidKind kind) const;

 private:
  using TakeCell = std::function<bool(std::string_view row, std::string_view value)>;

  void Read(const char* family, UidKind kind, RangeSet rows, const TakeCell& take) const;
  [[nodiscard]] uint64_t CheckedUid(UidKind kind, std::string_view bytes) const;

  std::shared_ptr<Cluster> cluster_;
  const SeriesLayout& layout_;
};

}  // namespace hbase_fdw
