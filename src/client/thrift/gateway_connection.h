// A connection to a gateway, which carries one call at a time. A failure ends it.
//
// Nothing is negotiated in Thrift, so it starts by asking what kind of gateway this is.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "client/net/link.h"
#include "client/thrift/envelope.h"

namespace hbase_fdw::thrift {

class GatewayConnection {
 public:
  GatewayConnection(net::Network& network, const Address& gateway);

  [[nodiscard]] bool is_opening() const { return is_opening_; }
  [[nodiscard]] bool is_idle() const { return !is_opening_ && !envelope_; }
  [[nodiscard]] bool is_sending() const { return sent_ < outgoing_.size(); }
  [[nodiscard]] const net::Link& link() const { return link_; }
  // As a gateway does with those for which it has no thread.
  [[nodiscard]] bool WasLeftWaiting(Duration now) const {
    return is_opening_ && link_.is_accepted() && now >= deadline_;
  }
  // Of an idle one. A gateway closes them after a minute.
  [[nodiscard]] bool IsUsable();

  void Begin(std::string message);
  // As in Activity. Gives the reply, once it is whole.
  std::optional<std::string> Advance(std::span<const pollfd> sockets, Duration now);
  void AddSockets(std::vector<pollfd>& sockets) const { link_.AddSockets(sockets, is_sending()); }
  [[nodiscard]] Duration NextDeadline(Duration now) const;

 private:
  void Open(std::span<const pollfd> sockets, Duration now);
  std::optional<std::string> Exchange();
  [[nodiscard]] bool StaysOpen() { return !is_closing_ && link_.IsQuiet(); }

  net::Network& network_;
  Address gateway_;
  Duration deadline_;
  net::Link link_;
  bool is_opening_ = true;
  bool is_closing_ = false;

  // Of the call under way.
  std::unique_ptr<Envelope> envelope_;
  std::string outgoing_;
  size_t sent_ = 0;
};

}  // namespace hbase_fdw::thrift
