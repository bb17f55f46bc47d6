// How HBase names a server in a node of ZooKeeper.
#pragma once

#include <optional>
#include <string_view>

#include "client/address.h"

namespace hbase_fdw::rpc {

// Nothing if the node names no server, or is of a region that is not open.
std::optional<Address> ReadAnnouncement(std::string_view data, bool is_of_region);

}  // namespace hbase_fdw::rpc
