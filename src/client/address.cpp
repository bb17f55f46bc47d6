#include "client/address.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "client/bytes.h"
#include "client/error.h"

namespace hbase_fdw {
namespace {

constexpr uint16_t kRegionServerPort = 16020;

[[noreturn]] void Refuse(std::string_view entry, const char* reason) {
  throw Error(sqlstate::kFdwInvalidAttributeValue,
              fmt::format(R"(invalid entry "{}" in option "hosts")", Printable(entry)), reason,
              "List masters or region servers, as in 'rs1:16020, rs2, [::1]:16000'.");
}

bool IsHostCharacter(char character) {
  return IsAsciiLetterOrDigit(character) ||
         std::string_view("-._:").find(character) != std::string_view::npos;
}

Address ParseEntry(std::string_view entry) {
  std::string_view host = entry.substr(0, entry.find(':'));
  std::string_view rest = entry.substr(host.size());
  if (entry.starts_with('[')) {
    const size_t bracket = entry.find(']');
    if (bracket == std::string_view::npos) Refuse(entry, "The closing bracket is missing.");
    host = entry.substr(1, bracket - 1);
    rest = entry.substr(bracket + 1);
  } else if (std::ranges::count(entry, ':') > 1) {
    Refuse(entry, "An IPv6 address must be written in brackets.");
  }
  if (host.empty()) Refuse(entry, "The host name is missing.");
  if (!std::ranges::all_of(host, IsHostCharacter)) {
    Refuse(entry, "A host name holds only letters, digits, hyphens, underscores and dots.");
  }
  if (rest.empty()) return {std::string(host), kRegionServerPort};
  const auto port = rest.starts_with(':') ? ParsePort(rest.substr(1)) : std::nullopt;
  if (!port) Refuse(entry, "The port must be a number from 1 to 65535.");
  return {std::string(host), *port};
}

}  // namespace

std::string Address::ToString() const {
  if (host.find(':') != std::string::npos) return fmt::format("[{}]:{}", Printable(host), port);
  return fmt::format("{}:{}", Printable(host), port);
}

std::optional<uint16_t> ParsePort(std::string_view text) {
  uint16_t port = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), port);
  if (error != std::errc() || end != text.data() + text.size() || port == 0) return std::nullopt;
  return port;
}

std::vector<Address> ParseHosts(std::string_view list) {
  std::vector<Address> hosts;
  for (size_t start = 0; start <= list.size();) {
    const size_t comma = std::min(list.find(',', start), list.size());
    hosts.push_back(ParseEntry(Trim(list.substr(start, comma - start))));
    start = comma + 1;
  }
  return hosts;
}

}  // namespace hbase_fdw
