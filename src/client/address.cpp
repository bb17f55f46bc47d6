#include "client/address.h"

#include <fmt/format.h>

#include <algorithm>

#include "client/bytes.h"
#include "client/error.h"

namespace hbase_fdw {
namespace {

bool IsHostCharacter(char character) {
  return IsAsciiLetterOrDigit(character) ||
         std::string_view("-._:").find(character) != std::string_view::npos;
}

Address ParseEntry(std::string_view entry, const HostList& kind) {
  const auto refuse = [&](const char* reason) {
    throw Error(sqlstate::kFdwInvalidAttributeValue,
                fmt::format(R"(invalid entry "{}" in option "{}")", Printable(entry), kind.option),
                reason, kind.hint);
  };
  std::string_view host = entry.substr(0, entry.find(':'));
  std::string_view rest = entry.substr(host.size());
  if (entry.starts_with('[')) {
    const size_t bracket = entry.find(']');
    if (bracket == std::string_view::npos) refuse("The closing bracket is missing.");
    host = entry.substr(1, bracket - 1);
    rest = entry.substr(bracket + 1);
  } else if (std::ranges::count(entry, ':') > 1) {
    refuse("An IPv6 address must be written in brackets.");
  }
  if (host.empty()) refuse("The host name is missing.");
  if (!std::ranges::all_of(host, IsHostCharacter)) {
    refuse("A host name holds only letters, digits, hyphens, underscores and dots.");
  }
  if (rest.empty()) return {std::string(host), kind.default_port};
  const auto port = rest.starts_with(':') ? ParsePort(rest.substr(1)) : std::nullopt;
  if (!port) refuse("The port must be a number from 1 to 65535.");
  return {std::string(host), port.value_or(0)};
}

}  // namespace

std::string Address::ToString() const {
  if (host.find(':') != std::string::npos) return fmt::format("[{}]:{}", Printable(host), port);
  return fmt::format("{}:{}", Printable(host), port);
}

std::optional<uint16_t> ParsePort(std::string_view text) {
  const std::optional<uint16_t> port = ParseNumber<uint16_t>(text);
  return port == 0 ? std::nullopt : port;
}

std::vector<Address> ParseHosts(std::string_view list, const HostList& kind) {
  std::vector<Address> hosts;
  for (size_t start = 0; start <= list.size();) {
    const size_t comma = std::min(list.find(',', start), list.size());
    hosts.push_back(ParseEntry(Trim(list.substr(start, comma - start)), kind));
    start = comma + 1;
  }
  return hosts;
}

}  // namespace hbase_fdw
