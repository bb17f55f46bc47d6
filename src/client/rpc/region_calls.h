// The reads of a region that take one request and one reply. See Transport for their contracts.
#pragma once

#include <string>
#include <vector>

#include "client/rpc/connection_pool.h"
#include "client/transport.h"

namespace hbase_fdw::rpc {

CallPointer<std::string> StartEndpointCall(ConnectionPool& pool, const Region& region,
                                           std::string payload);

CallPointer<RowPage> StartLookup(ConnectionPool& pool, const Region& region,
                                 std::vector<std::string> keys, const CellSelection& cells);

wire::MultiResponse ParseMultiResponse(const Reply& reply, size_t regions);

}  // namespace hbase_fdw::rpc
