// One user's link to an HBase cluster. It connects when first needed, and keeps its connections and
// region maps for as long as it lives.
//
// Any number of readers and writers may use it at once, from one thread. It stays usable after any
// exception, a cancelled wait included.
#pragma once

#include <list>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "client/address.h"
#include "client/cluster_options.h"
#include "client/host_process.h"
#include "client/names.h"
#include "client/region_map.h"
#include "client/retry.h"
#include "client/transport.h"

namespace hbase_fdw {

using WriteCalls = std::list<CallPointer<WriteOutcomes>>;

class Cluster {
 public:
  Cluster(ClusterOptions options, HostProcess& host);

  [[nodiscard]] const ClusterOptions& options() const { return transport_->options(); }
  [[nodiscard]] Transport& transport() { return *transport_; }

  // From the cache, or else from HBase. Throws if the table is missing or disabled.
  std::shared_ptr<const RegionMap> Regions(const std::string& table,
                                           Stage stage = Stage::kStarting);
  // Always from HBase.
  std::shared_ptr<const RegionMap> CurrentRegions(const std::string& table,
                                                  Stage stage = Stage::kStarting);
  void ForgetRegions(const std::string& table) { region_maps_.erase(table); }
  // Drops the map that a failed call went by, if it may be to blame and is still the cached one.
  void NoteFailure(const RegionMap& map, const CallError& failure);

  // Whether cells can be hidden from a user by labels. HBase is asked once.
  bool HasVisibilityLabels(Stage stage);

  // Takes over the writes that a failed statement had already sent. They cannot be called back.
  void AdoptWrites(WriteCalls& calls) noexcept {
    adopted_writes_.splice(adopted_writes_.end(), calls);
  }
  // Waits until those have ended, well or not, so that none can overtake what is done next.
  void SettleWrites();
  [[nodiscard]] bool has_unsettled_writes() const { return !adopted_writes_.empty(); }

 private:
  std::unique_ptr<Transport> transport_;
  WriteCalls adopted_writes_;
  std::map<std::string, std::shared_ptr<const RegionMap>> region_maps_;
  std::optional<bool> has_visibility_labels_;
};

}  // namespace hbase_fdw
