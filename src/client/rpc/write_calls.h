// The calls that change a region's rows. See Transport for their contracts.
#pragma once

#include <span>

#include "client/rpc/connection_pool.h"
#include "client/transport.h"

namespace hbase_fdw::rpc {

CallPointer<WriteOutcomes> StartWrites(ConnectionPool& pool, std::span<const RegionWrites> writes);

CallPointer<int64_t> StartIncrement(ConnectionPool& pool, const Region& region,
                                    const Increment& increment);

}  // namespace hbase_fdw::rpc
