#include "client/rpc/rpc_transport.h"

#include <memory>

#include "client/meta_table.h"
#include "client/rpc/region_calls.h"
#include "client/rpc/scan_call.h"
#include "client/rpc/write_calls.h"

namespace hbase_fdw::rpc {
namespace {

wire::RegionRequest FlaggedRequest(const Region& region) {
  wire::RegionRequest request;
  NameRegion(*request.mutable_region(), region);
  request.set_flag(true);
  return request;
}

}  // namespace

CallPointer<std::monostate> RpcTransport::StartPing(const Address& server) {
  if (std::ranges::count(options().zookeeper, server) != 0) {
    return Then(registry_.quorum().StartRead(server, "hbaseid"),
                [](const Znode&) { return std::monostate(); });
  }
  // Before HBase 2.5 a region server has no registry, so beside a quorum it gets an empty batch.
  const bool is_registry = options().zookeeper.empty();
  return Then(pool_.Start(is_registry ? kRegistryService : kClientService, {server, ""},
                          {is_registry ? "GetClusterId" : "Multi", wire::Empty(),
                           options().connect_timeout}),
              [](const Reply&) { return std::monostate(); });
}

std::vector<Region> RpcTransport::ListRegions(const std::string& table) {
  // The address is kept only if it serves.
  const std::optional<Address> known = std::exchange(meta_server_, std::nullopt);
  const Address server = known ? *known : registry_.LocateMeta();
  ScanCall scan(pool_, MetaRegion(server), MetaScan(table), ScanCall::Scanner::kKeptOpen);
  const RowPage meta_rows = Await(scan);
  meta_server_ = server;

  std::vector<Region> regions = ReadRegions(table, meta_rows);
  for (const Region& region : regions) {
    if (region.server) registry_.Remember(*region.server);
  }
  return regions;
}

CallPointer<std::string> RpcTransport::StartEndpointCall(const Region& region,
                                                         std::string request) {
  return rpc::StartEndpointCall(pool_, region, std::move(request));
}

CallPointer<RowPage> RpcTransport::StartScan(const Region& region, ScanOptions options) {
  // A single call may stop anywhere among the rows that a filter drops. The next page would then
  // read and count those again.
  const auto scanner = options.counts_rows || options.after ? ScanCall::Scanner::kKeptOpen
                                                            : ScanCall::Scanner::kSingleCall;
  return std::make_unique<ScanCall>(pool_, region, std::move(options), scanner);
}

CallPointer<RowPage> RpcTransport::StartLookup(const Region& region, std::vector<std::string> keys,
                                               const CellSelection& cells) {
  return rpc::StartLookup(pool_, region, std::move(keys), cells);
}

CallPointer<WriteOutcomes> RpcTransport::StartWrites(std::span<const RegionWrites> writes) {
  return rpc::StartWrites(pool_, writes);
}

CallPointer<int64_t> RpcTransport::StartIncrement(const Region& region,
                                                  const Increment& increment) {
  return rpc::StartIncrement(pool_, region, increment);
}

Reply RpcTransport::AskAdmin(const Region& region, std::string_view method,
                             const Message& request) {
  return Await(*pool_.Start(region, method, request, {}, kAdminService));
}

void RpcTransport::RequestMajorCompaction(const Region& region) {
  AskAdmin(region, "CompactRegion", FlaggedRequest(region));
}

RegionFiles RpcTransport::DescribeFiles(const Region& region) {
  wire::TableRequest table;
  *table.mutable_table() = ToWire(region.table);
  const auto loads =
      ParseMessage<wire::GetRegionLoadResponse>(AskAdmin(region, "GetRegionLoad", table).message);
  // This call fails if the region has gone. The other would only leave it out.
  const auto info = ParseMessage<wire::GetRegionInfoResponse>(
      AskAdmin(region, "GetRegionInfo", FlaggedRequest(region)).message);
  for (const wire::RegionLoad& load : loads.regions()) {
    if (load.region().value() != region.name) continue;
    return {load.files(), load.last_major_compaction(), info.compaction_state() != 0,
            info.splittable()};
  }
  throw CallError(Remedy::kRelocate, MalformedReply("leaves out one of the server's regions"));
}

}  // namespace hbase_fdw::rpc
