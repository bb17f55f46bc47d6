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

// Reads a list such as "rs1:16020, rs2, [::1]:16000". The default port is a region server's.
std::vector<Address> ParseHosts(std::string_view list);

}  // namespace hbase_fdw
