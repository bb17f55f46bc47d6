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
#include "client/call.h"
#include "client/host_process.h"
#include "client/net/resolver.h"
#include "client/net/stream.h"

namespace hbase_fdw::net {

// The right to open one descriptor, on the way to a server.
class DescriptorShare {
 public:
  DescriptorShare(HostProcess& host, const Address& server);
  DescriptorShare(const DescriptorShare&) = delete;
  DescriptorShare& operator=(const DescriptorShare&) = delete;
  ~DescriptorShare() { host_.ReleaseDescriptor(); }

 private:
  HostProcess& host_;
};

class Socket final : public Stream {
 public:
  // Times are by EventLoop::TimeWaited().
  Socket(Address address, HostProcess& host, Duration connect_deadline);
  Socket(const Socket&) = delete;
  Socket& operator=(const Socket&) = delete;
  ~Socket() override;

  [[nodiscard]] bool connected() const { return !resolver_; }
  [[nodiscard]] int descriptor() const { return descriptor_; }
  [[nodiscard]] const std::string& canonical_name() const { return canonical_name_; }

  // Takes the next step, given the outcome of a wait for what AddSockets() named, if there was one.
  void Connect(std::span<const pollfd> sockets, Duration now);
  // Until it is connected: when Connect() is due even if nothing happens.
  [[nodiscard]] Duration NextStep(Duration now) const { return resolver_.value().NextStep(now); }

  void AddSockets(std::vector<pollfd>& sockets, bool wants_to_send) const;

  size_t Send(std::string_view bytes) override;
  size_t Receive(std::span<char> buffer) override;

 private:
  void TryNextAddress(int last_error, Duration now);
  void CloseDescriptor();
  [[nodiscard]] size_t BytesMoved(ssize_t result) const;

  Address address_;
  DescriptorShare share_;
  std::optional<Resolver> resolver_;  // until it is connected
  int descriptor_ = -1;
  std::string canonical_name_;
};

}  // namespace hbase_fdw::net
