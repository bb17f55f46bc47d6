#include "client/meta_table.h"

#include <cstdint>
#include <limits>
#include <optional>
#include <string_view>

#include "hbase.pb.h"

namespace hbase_fdw {
namespace {

// Empty for a region that has closed and names no server.
std::optional<Address> ParseServer(std::string_view text) {
  const size_t colon = text.rfind(':');
  if (colon == std::string_view::npos) return std::nullopt;
  const std::optional<uint16_t> port = ParsePort(text.substr(colon + 1));
  if (!port) return std::nullopt;
  std::string_view host = text.substr(0, colon);
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  return Address{std::string(host), *port};
}

wire::RegionInfo ParseRegionInfo(std::string_view value) {
  if (!value.starts_with(kProtobufMagic)) throw MalformedReply("from hbase:meta names no region");
  return ParseMessage<wire::RegionInfo>(value.substr(kProtobufMagic.size()));
}

}  // namespace

Region MetaRegion(const Address& server) { return {kMetaTable, "hbase:meta,,1", {}, server}; }

ScanOptions MetaScan(const std::string& table) {
  ScanOptions options;
  // Meta compares the table's name first, and no name has a character below the blank.
  options.range = {table, table + " ,,"};
  options.cells.columns = {{"info", {}}, {"table", {}}};
  options.max_rows = std::numeric_limits<uint32_t>::max();
  options.max_bytes = std::numeric_limits<int32_t>::max();
  return options;
}

std::vector<Region> ReadRegions(const std::string& table, const RowPage& meta_rows) {
  if (meta_rows.cells.empty()) throw MissingTable(table);
  std::vector<Region> regions;
  for (const Cell& cell : meta_rows.cells) {
    if (cell.family == "table") {
      if (cell.qualifier != "state") continue;
      const auto state = ParseMessage<wire::TableState>(cell.value).state();
      if (state == wire::TableState::DISABLED || state == wire::TableState::DISABLING) {
        throw DisabledTable(table);
      }
    } else if (cell.qualifier == "regioninfo") {
      const wire::RegionInfo info = ParseRegionInfo(cell.value);
      // A parent stays listed beside its daughters for a while.
      if (info.split()) continue;
      regions.push_back({table, std::string(cell.row), {info.start_key(), info.end_key()}, {}});
    } else if (cell.qualifier == "server" && !regions.empty() && regions.back().name == cell.row) {
      regions.back().server = ParseServer(cell.value);
    }
  }
  return regions;
}

std::set<Address> ReadServers(const RowPage& meta_rows) {
  std::set<Address> servers;
  for (size_t i = 1; i < meta_rows.cells.size(); ++i) {
    const Cell& server = meta_rows.cells[i - 1];
    const Cell& state = meta_rows.cells[i];
    if (state.row != server.row || state.value != "OPEN") continue;
    if (const std::optional<Address> address = ParseServer(server.value)) servers.insert(*address);
  }
  return servers;
}

}  // namespace hbase_fdw
