// What the wrapper asks regions to do for an index: the steps of index.proto.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "client/cluster.h"
#include "core/range_set.h"
#include "index.pb.h"

namespace hbase_fdw {

class RemoteIndex {
 public:
  using OnRow = std::function<void(std::string_view key)>;

  struct Lookup {
    plan::IndexState state = plan::INDEX_READY;
    // None unless it is ready, and they were few enough, and found quickly enough, to be trusted.
    std::optional<RangeSet> keys = std::nullopt;
  };

  RemoteIndex(std::shared_ptr<Cluster> cluster, std::string table, uint64_t id)
      : cluster_(std::move(cluster)), table_(std::move(table)), id_(id) {}

  // Those that the user may use. It gives up soon, since a query may not need the regions that
  // fail.
  static std::vector<plan::IndexDefinition> ListReady(const std::shared_ptr<Cluster>& cluster,
                                                      const std::string& table);

  // READY if all of the table's regions keep it. Only a lookup after that can be trusted.
  [[nodiscard]] plan::IndexState StateOfRegions() const;
  [[nodiscard]] Lookup LookUp(RangeSet entries, size_t max_bytes, Stage stage) const;
  [[nodiscard]] plan::IndexState State() const;

  // Tells of the number of rows read so far.
  void Build(const std::function<void(uint64_t rows)>& on_progress) const;
  void FindMissing(const OnRow& on_row) const;
  void FindSpare(const std::string& entry_table, bool retires, const OnRow& on_row) const;

 private:
  [[nodiscard]] plan::IndexRequest Request(plan::IndexRequest::Step step) const;
  void RequireReady(plan::IndexState state) const;

  std::shared_ptr<Cluster> cluster_;
  std::string table_;
  uint64_t id_;
  uint64_t max_retries_ = UINT64_MAX;
};

}  // namespace hbase_fdw
