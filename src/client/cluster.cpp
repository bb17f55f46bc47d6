#include "client/cluster.h"

#include <utility>

#include "client/rpc/rpc_transport.h"
#include "client/thrift/thrift_transport.h"

namespace hbase_fdw {

Cluster::Cluster(ClusterOptions options, HostProcess& host) {
  if (options.thrift) {
    transport_ = std::make_unique<thrift::ThriftTransport>(std::move(options), host);
  } else {
    transport_ = std::make_unique<rpc::RpcTransport>(std::move(options), host);
  }
}

std::shared_ptr<const RegionMap> Cluster::Regions(const std::string& table, Stage stage) {
  const auto cached = region_maps_.find(table);
  return cached != region_maps_.end() ? cached->second : CurrentRegions(table, stage);
}

std::shared_ptr<const RegionMap> Cluster::CurrentRegions(const std::string& table, Stage stage) {
  ForgetRegions(table);
  auto map = WithRetries(*transport_, stage, [&] {
    return std::make_shared<const RegionMap>(table, transport_->ListRegions(table));
  });
  region_maps_[table] = map;
  return map;
}

void Cluster::NoteFailure(const RegionMap& map, const CallError& failure) {
  if (failure.remedy() == Remedy::kBackOff) return;
  std::erase_if(region_maps_, [&](const auto& entry) { return entry.second.get() == &map; });
}

void Cluster::SettleWrites() {
  // A wait that is cancelled drops them.
  for (const CallPointer<WriteOutcomes>& call : std::exchange(adopted_writes_, {})) {
    try {
      transport_->Await(*call);
    } catch (const CallError&) {
      continue;  // Their statement has had its error.
    }
  }
}

bool Cluster::HasVisibilityLabels(Stage stage) {
  if (has_visibility_labels_) return *has_visibility_labels_;
  try {
    // The VisibilityController creates this table when it first starts.
    CurrentRegions("hbase:labels", stage);
    return has_visibility_labels_.emplace(true);
  } catch (const Error& error) {
    if (error.state() != sqlstate::kUndefinedTable) throw;
    return has_visibility_labels_.emplace(false);
  }
}

}  // namespace hbase_fdw
