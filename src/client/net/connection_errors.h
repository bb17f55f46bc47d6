// What the user is told when a connection fails. A `reason` is a sentence without its full stop.
#pragma once

#include <chrono>
#include <string_view>

#include "client/address.h"
#include "client/call_error.h"

namespace hbase_fdw::net {

CallError CouldNotConnect(Remedy remedy, const Address& address, std::string_view reason);
CallError TimedOut(const Address& address, std::chrono::milliseconds timeout);
CallError ConnectionLost(const Address& address, std::string_view reason);

}  // namespace hbase_fdw::net
