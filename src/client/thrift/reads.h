// Scans, lookups and pages through a gateway. See Transport for their contracts.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "client/thrift/gateway_calls.h"

namespace hbase_fdw::thrift {

CallPointer<RowPage> StartScan(GatewayPool& pool, const std::string& table, ScanOptions options);
CallPointer<RowPage> StartLookup(GatewayPool& pool, const std::string& table,
                                 const std::vector<std::string>& keys, const CellSelection& cells);
idl::Get GetOf(const std::string& key, const CellSelection& cells, const ClusterOptions& options);

// All of a range of hbase:meta, whose keys are not in the order of their bytes.
CallPointer<RowPage> StartMetaScan(GatewayPool& pool, const ScanOptions& options);

struct ObserverReply {
  std::string page;
  int64_t mark = 0;  // see RecentWrites.java
};

// The request travels in a scan's attributes, and the region's observer answers with one cell.
CallPointer<ObserverReply> StartObserverCall(GatewayPool& pool, const Region& region,
                                             std::string request);

}  // namespace hbase_fdw::thrift
