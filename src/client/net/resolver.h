// Looks up a host name without blocking, which getaddrinfo() cannot do, and then gives each of its
// addresses a turn before one deadline.
#pragma once

#include <ares.h>
#include <poll.h>

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "client/address.h"
#include "client/call.h"

namespace hbase_fdw::net {

class Resolver {
 public:
  Resolver(Address address, Duration deadline);
  Resolver(const Resolver&) = delete;
  Resolver& operator=(const Resolver&) = delete;
  ~Resolver();

  void AddSockets(std::vector<pollfd>& sockets) const;
  // Takes the outcome of a wait for those sockets, and repeats a lost query. True once there are
  // addresses. Throws if there will be none in time.
  bool Advance(std::span<const pollfd> sockets, Duration now);

  [[nodiscard]] bool has_next() const { return next_ != nullptr; }
  const ares_addrinfo_node& StartNextTurn(Duration now);
  [[nodiscard]] bool has_started_turns() const { return turn_end_.has_value(); }
  // When Advance() is due even if nothing happens, or else when the present turn ends.
  [[nodiscard]] Duration NextStep(Duration now) const;

  [[nodiscard]] std::string CanonicalName() const;

 private:
  static void OnSocket(void* self, ares_socket_t socket, int readable, int writable) noexcept;
  static void OnResult(void* self, int status, int timeouts, ares_addrinfo* result) noexcept;

  Address address_;
  Duration deadline_;
  ares_channel channel_ = nullptr;
  // Of a fixed size, because the callbacks must not throw. A slot with no events is free.
  std::array<pollfd, ARES_GETSOCK_MAXNUM> sockets_{};
  std::optional<int> status_;
  std::unique_ptr<ares_addrinfo, decltype(&ares_freeaddrinfo)> result_{nullptr, ares_freeaddrinfo};
  const ares_addrinfo_node* next_ = nullptr;  // in the result
  std::optional<Duration> turn_end_;
};

}  // namespace hbase_fdw::net
