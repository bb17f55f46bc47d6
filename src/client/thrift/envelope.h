// What one request and its reply travel in, under each value of the option thrift_transport.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "client/cluster_options.h"
#include "client/net/kerberos_login.h"

namespace hbase_fdw::thrift {

inline constexpr std::string_view kNoKeepAlive =
    "It closes the connection after one reply. If it is a proxy, turn on its keep-alive";

class Envelope {
 public:
  virtual ~Envelope() = default;

  virtual std::string Wrap(std::string message) = 0;
  // Takes the next bytes of the reply, and gives its message once that is whole.
  virtual std::optional<std::string> Unwrap(std::string_view more) = 0;
  // Whether the reply, once whole, says that the connection will close.
  [[nodiscard]] virtual bool ends_connection() const { return false; }
};

// Only HTTP uses the ticket, and only under Kerberos.
std::unique_ptr<Envelope> NewEnvelope(const ClusterOptions& options, const Address& gateway,
                                      const net::Ticket& ticket);
std::unique_ptr<Envelope> NewHttpEnvelope(const ClusterOptions& options, const Address& gateway,
                                          const net::Ticket& ticket);

}  // namespace hbase_fdw::thrift
