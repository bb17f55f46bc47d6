// Where a server listens.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace hbase_fdw {

struct Address {
  std::string host;  // a name, or an IP address without brackets
  uint16_t port = 0;

  [[nodiscard]] std::string ToString() const;
  auto operator<=>(const Address&) const = default;
};

// Empty unless `text` is all digits, from 1 to 65535.
std::optional<uint16_t> ParsePort(std::string_view text);

// An option that lists servers.
struct HostList {
  const char* option;
  uint16_t default_port;
  const char* hint;
};

inline constexpr HostList kRpcHosts = {
    "hosts", 16020, "List masters or region servers, as in 'rs1:16020, rs2, [::1]:16000'."};
inline constexpr HostList kGatewayHosts = {
    "hosts", 9090, "List Thrift2 gateways, with no scheme or path, as in 'gw1:9090, gw2'."};
inline constexpr HostList kQuorum = {
    "zookeeper", 2181,
    "List the quorum, as in 'zk1:2181, zk2, zk3'. A path goes in \"zookeeper_znode\"."};

// Reads a list such as "rs1:16020, rs2, [::1]:16000".
std::vector<Address> ParseHosts(std::string_view list, const HostList& kind = kRpcHosts);

}  // namespace hbase_fdw
