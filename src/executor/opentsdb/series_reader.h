// What a read of OpenTSDB's points or annotations needs before its pages, and after each.
#pragma once

#include <optional>
#include <vector>

#include "core/opentsdb/point_pages.h"
#include "core/read_request.h"
#include "executor/opentsdb/uid_names.h"

namespace hbase_fdw {

class SeriesReader {
 public:
  explicit SeriesReader(UidNames& names) : names_(names) {}

  // Gives the plan its uids, and the request its ranges. Any rows that were waiting are dropped.
  void Prepare(ReadRequest& request);

  // Takes the rows that came whole out of a page. Their points come from NextPoints.
  void Take(plan::Page& page) {
    if (pages_) pages_->Take(page);
  }
  std::optional<plan::Page> NextPoints() { return pages_ ? pages_->Next() : std::nullopt; }
  void Stop() { pages_.reset(); }

  // Replaces the uids among a page's group keys by names. `keys` has RemoteExpressions.
  void NameGroups(const List* keys, const TableMapping& table, bool conceals_data,
                  plan::Groups& groups);

 private:
  const std::vector<plan::UidVerdicts>& Named();
  const std::vector<uint64_t>& Metrics(size_t most);

  UidNames& names_;
  // Both are kept for rescans.
  std::vector<plan::UidVerdicts> named_;
  std::optional<std::vector<uint64_t>> metrics_;
  std::optional<PointPages> pages_;
};

}  // namespace hbase_fdw
