// HBase's native protocol, spoken directly to the masters and region servers.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "client/rpc/connection_pool.h"
#include "client/rpc/registry.h"
#include "client/rpc/rpc_master.h"
#include "client/transport.h"

namespace hbase_fdw::rpc {

class RpcTransport final : public Transport {
 public:
  using Transport::Transport;

  [[nodiscard]] std::vector<OpenConnection> Connections() const override {
    return pool_.Connections();
  }

  CallPointer<std::monostate> StartPing(const Address& server) override;
  std::vector<Region> ListRegions(const std::string& table) override;
  CallPointer<std::string> StartEndpointCall(const Region& region, std::string request) override;
  CallPointer<RowPage> StartScan(const Region& region, ScanOptions options) override;
  CallPointer<RowPage> StartLookup(const Region& region, std::vector<std::string> keys,
                                   const CellSelection& cells) override;
  CallPointer<WriteOutcomes> StartWrites(std::span<const RegionWrites> writes) override;
  CallPointer<int64_t> StartIncrement(const Region& region, const Increment& increment) override;
  void RequestMajorCompaction(const Region& region) override;
  RegionFiles DescribeFiles(const Region& region) override;

  Master& master() override { return master_; }

 private:
  Reply AskAdmin(const Region& region, std::string_view method, const Message& request);

  ConnectionPool pool_{network()};
  Registry registry_{pool_};
  RpcMaster master_{*this, pool_, registry_};
  std::optional<Address> meta_server_;
};

}  // namespace hbase_fdw::rpc
