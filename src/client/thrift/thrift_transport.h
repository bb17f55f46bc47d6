// HBase as its Thrift2 gateways show it. They find the regions themselves, by key.
#pragma once

#include "client/thrift/gateway_pool.h"
#include "client/thrift/thrift_master.h"
#include "client/transport.h"

namespace hbase_fdw::thrift {

class ThriftTransport final : public Transport {
 public:
  using Transport::Transport;

  [[nodiscard]] std::vector<OpenConnection> Connections() const override {
    return pool_.Connections();
  }
  void Rest(Pause pause) noexcept override;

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
  GatewayPool pool_{network(), options().hosts};
  ThriftMaster master_{*this, pool_};
};

}  // namespace hbase_fdw::thrift
