#include "client/thrift/thrift_transport.h"

#include <utility>

#include "client/meta_table.h"
#include "client/thrift/reads.h"
#include "client/thrift/writes.h"

namespace hbase_fdw::thrift {

void ThriftTransport::Rest(Pause pause) noexcept {
  pool_.CloseOverdueConnections();
  // Otherwise each holds one of the gateway's threads.
  if (options().thrift && options().thrift->framing != ThriftOptions::Framing::kHttp)
    pool_.CloseIdleConnections(pause == Pause::kBetweenStatements ? 1 : 0);
}

CallPointer<std::monostate> ThriftTransport::StartPing(const Address& server) {
  struct Ping {
    std::unique_ptr<GatewayPool> pool;
    CallPointer<int32_t> call =
        StartCall(*pool, "", &Client::send_getThriftServerType, &Client::recv_getThriftServerType);
  };
  return Polling([ping = Ping{std::make_unique<GatewayPool>(network(), std::vector{server})}] {
    return ping.call->Poll() ? std::optional(std::monostate()) : std::nullopt;
  });
}

// The gateway's own list has no names, and does not say that a table is disabled.
std::vector<Region> ThriftTransport::ListRegions(const std::string& table) {
  return ReadRegions(table, Await(*StartMetaScan(pool_, MetaScan(table))));
}

CallPointer<std::string> ThriftTransport::StartEndpointCall(const Region& region,
                                                            std::string request) {
  return Then(StartObserverCall(pool_, region, std::move(request)),
              [](ObserverReply reply) { return std::move(reply.page); });
}

CallPointer<RowPage> ThriftTransport::StartScan(const Region& region, ScanOptions options) {
  return thrift::StartScan(pool_, region.table, std::move(options));
}

CallPointer<RowPage> ThriftTransport::StartLookup(const Region& region,
                                                  std::vector<std::string> keys,
                                                  const CellSelection& cells) {
  return thrift::StartLookup(pool_, region.table, keys, cells);
}

CallPointer<WriteOutcomes> ThriftTransport::StartWrites(std::span<const RegionWrites> writes) {
  return thrift::StartWrites(pool_, writes);
}

CallPointer<int64_t> ThriftTransport::StartIncrement(const Region& region,
                                                     const Increment& increment) {
  return thrift::StartIncrement(pool_, region.table, increment);
}

void ThriftTransport::RequestMajorCompaction(const Region& /*region*/) {
  throw Unsupported("compact or split a region");
}

RegionFiles ThriftTransport::DescribeFiles(const Region& /*region*/) {
  throw Unsupported("compact or split a region");
}

}  // namespace hbase_fdw::thrift
