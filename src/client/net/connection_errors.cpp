#include "client/net/connection_errors.h"

#include <fmt/format.h>

namespace hbase_fdw::net {

CallError CouldNotConnect(Remedy remedy, const Address& address, std::string_view reason) {
  return {remedy, Error(sqlstate::kUnableToConnect,
                        fmt::format("could not connect to HBase server {}", address.ToString()),
                        fmt::format("{}.", reason),
                        "This machine must reach every master and region server, under the name "
                        "and port that HBase gives for it.")};
}

CallError TimedOut(const Address& address, std::chrono::milliseconds timeout) {
  return {Remedy::kRelocate,
          Error(sqlstate::kConnectionFailure,
                fmt::format("a call to HBase server {} timed out", address.ToString()),
                fmt::format("No answer came within {} ms.", timeout.count()),
                "Check the server's health, or raise the server option \"call_timeout\".")};
}

CallError ConnectionLost(const Address& address, std::string_view reason) {
  return {Remedy::kRelocate,
          Error(sqlstate::kConnectionFailure,
                fmt::format("lost the connection to HBase server {}", address.ToString()),
                fmt::format("{}.", reason), "Check that the server is up, and look in its log.")};
}

}  // namespace hbase_fdw::net
