// A TCP connection that never blocks, from the look-up of the name onwards. Failures are
// CallErrors.
#pragma once

#include <poll.h>

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "client/address.h"
#include "client/host_process.h"
#include "client/rpc/resolver.h"
#include "client/transport.h"

namespace hbase_fdw::rpc {

class Socket {
 public:
  // Times are by Transport::TimeWaited().
  Socket(Address address, HostProcess& host, Duration connect_deadline);
  Socket(const Socket&) = delete;
  Socket& operator=(const Socket&) = delete;
  ~Socket();

  [[nodiscard]] bool connected() const { return connected_; }

  // Takes the next step, given the outcome of a wait for what AddSockets() named, if there was one.
  void Connect(std::span<const pollfd> sockets, Duration now);
  // When Connect() is due even if nothing happens.
  [[nodiscard]] Duration NextStep(Duration now) const;

  void AddSockets(std::vector<pollfd>& sockets, bool wants_to_send) const;

  // Both return how many bytes they moved, which is 0 if they would have had to wait.
  size_t Send(std::string_view bytes);
  size_t Receive(std::span<char> buffer);

  // False if the peer has closed the connection, or sent something.
  [[nodiscard]] bool IsQuiet() const;

 private:
  void TryNextAddress(int last_error, Duration now);
  void CloseDescriptor();
  [[nodiscard]] size_t BytesMoved(ssize_t result) const;

  Address address_;
  HostProcess& host_;
  Duration connect_deadline_;
  std::optional<Resolver> resolver_;
  const ares_addrinfo_node* next_address_ = nullptr;
  Duration attempt_deadline_{};
  int descriptor_ = -1;
  bool connected_ = false;
};

CallError ConnectionLost(const Address& address, std::string_view reason);

}  // namespace hbase_fdw::rpc
