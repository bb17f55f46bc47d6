// The calls that change rows through a gateway. See Transport for their contracts.
//
// A gateway can test only one cell before a write, and repeats the write when a reply is lost. So
// the whole condition and a nonce go to the region's observer, where there is one, as attributes.
#pragma once

#include <span>

#include "client/thrift/gateway_pool.h"

namespace hbase_fdw::thrift {

CallPointer<WriteOutcomes> StartWrites(GatewayPool& pool, std::span<const RegionWrites> writes);
CallPointer<int64_t> StartIncrement(GatewayPool& pool, const std::string& table,
                                    const Increment& increment);

}  // namespace hbase_fdw::thrift
