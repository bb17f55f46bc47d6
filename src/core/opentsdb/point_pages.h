// Turns the rows that came whole, from a region or a plain scan, into pages of handed-back points.
//
// A row may have millions of points, so the pages are made one at a time.
#pragma once

#include <deque>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "core/opentsdb/points.h"
#include "core/opentsdb/series_key.h"
#include "plan.pb.h"

namespace hbase_fdw {

// The first byte of CellAddress.FAULT. It is followed by what is corrupt, or by the time of the
// duplicate.
enum class PointFault : char { kCorrupt = 'c', kDuplicate = 'd' };

class PointPages {
 public:
  explicit PointPages(const plan::Plan& plan);
  PointPages(const PointPages&) = delete;
  PointPages& operator=(const PointPages&) = delete;
  ~PointPages() = default;

  // Takes the page's series_rows out of it.
  void Take(plan::Page& page);
  std::optional<plan::Page> Next();

 private:
  // One SQL row.
  struct Entry {
    std::optional<uint32_t> offset = std::nullopt;
    const Point* point = nullptr;
    std::optional<std::string_view> annotation = std::nullopt;
    std::optional<std::string> fault = std::nullopt;
  };

  void BeginRow();
  [[nodiscard]] Entry EntryAt(size_t index) const;
  void Append(const Entry& entry, plan::Rows& rows) const;
  [[nodiscard]] std::optional<std::string> PartOfKey(const plan::CellAddress& cell) const;

  plan::Mapping mapping_;
  std::bernoulli_distribution is_sampled_;
  std::mt19937_64 random_;
  std::deque<plan::SeriesRow> waiting_;

  // Of the row that is begun.
  plan::SeriesRow row_;
  std::optional<SeriesKey> key_;
  std::vector<std::optional<std::string>> key_parts_;  // for each of the mapping's cells
  std::vector<Cell> cells_;
  RowPoints points_;
  size_t next_ = 0;
  size_t count_ = 0;
};

}  // namespace hbase_fdw
