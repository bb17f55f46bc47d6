// All the connections to a cluster.
#pragma once

#include <map>
#include <string_view>
#include <utility>

#include "client/net/network.h"
#include "client/rpc/connection.h"

namespace hbase_fdw::rpc {

inline constexpr std::string_view kAdminService = "AdminService";
inline constexpr std::string_view kClientService = "ClientService";
inline constexpr std::string_view kMasterService = "MasterService";
inline constexpr std::string_view kRegistryService = "ClientMetaService";

class ConnectionPool {
 public:
  explicit ConnectionPool(net::Network& network) : network_(network) {}

  [[nodiscard]] const ClusterOptions& options() const { return network_.options(); }
  [[nodiscard]] net::Network& network() const { return network_; }
  [[nodiscard]] std::vector<OpenConnection> Connections() const;

  // Only queues the request: the next Wait() sends it. `service` is one of the constants above.
  CallPointer<Reply> Start(std::string_view service, const CallSubject& subject,
                           const Request& request);
  // A call to the region's server, under call_timeout.
  CallPointer<Reply> Start(const Region& region, std::string_view method, const Message& parameter,
                           std::string_view cell_block = {},
                           std::string_view service = kClientService);
  // A call whose outcome does not matter. It is made only if that needs no wait.
  void Notify(const Address& server, std::string_view method, const Message& parameter) noexcept;

 private:
  [[nodiscard]] net::Destination DestinationOf(std::string_view service,
                                               const Address& server) const;
  void CloseSpareSockets();

  net::Network& network_;
  std::map<std::pair<Address, std::string_view>, Connection> connections_;
};

void NameRegion(wire::RegionSpecifier& specifier, const Region& region);

}  // namespace hbase_fdw::rpc
