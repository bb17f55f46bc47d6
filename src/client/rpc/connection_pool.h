// All the connections to a cluster, and the one place that waits for them.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "client/cluster_options.h"
#include "client/host_process.h"
#include "client/rpc/connection.h"

namespace hbase_fdw::rpc {

inline constexpr std::string_view kAdminService = "AdminService";
inline constexpr std::string_view kClientService = "ClientService";
inline constexpr std::string_view kMasterService = "MasterService";
inline constexpr std::string_view kRegistryService = "ClientMetaService";

class ConnectionPool {
 public:
  ConnectionPool(ClusterOptions options, HostProcess& host)
      : options_(std::move(options)), host_(host) {}

  [[nodiscard]] const ClusterOptions& options() const { return options_; }

  // Only queues the request: the next Wait() sends it. `service` is one of the constants above.
  CallPointer<Reply> Start(std::string_view service, const CallSubject& subject,
                           const Request& request);
  // A call to the region's server, under call_timeout.
  CallPointer<Reply> Start(const Region& region, std::string_view method, const Message& parameter,
                           std::string_view cell_block = {},
                           std::string_view service = kClientService);

  // As in Transport.
  [[nodiscard]] Duration TimeWaited() const { return time_waited_; }
  void Wait(Duration limit) { Wait(limit, false); }
  [[nodiscard]] bool IsSending() const;
  void WaitToSend() { Wait(options_.call_timeout, true); }

 private:
  void Wait(Duration limit, bool until_sent);
  void CloseSpareSockets();

  ClusterOptions options_;
  HostProcess& host_;
  std::map<std::pair<Address, std::string_view>, Connection> connections_;
  Duration time_waited_{};
};

void NameRegion(wire::RegionSpecifier& specifier, const Region& region);

}  // namespace hbase_fdw::rpc
