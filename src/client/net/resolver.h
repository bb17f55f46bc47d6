// Looks up a host name without blocking, which getaddrinfo() cannot do.
#pragma once

#include <ares.h>
#include <poll.h>

#include <array>
#include <chrono>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "client/address.h"

namespace hbase_fdw::net {

class Resolver {
 public:
  // Advance() is due this often.
  static constexpr std::chrono::milliseconds kTick{100};

  explicit Resolver(const Address& address);
  Resolver(const Resolver&) = delete;
  Resolver& operator=(const Resolver&) = delete;
  ~Resolver();

  void AddSockets(std::vector<pollfd>& sockets) const;
  // Takes the outcome of a wait for those sockets. It is also what repeats a lost query.
  void Advance(std::span<const pollfd> sockets);

  [[nodiscard]] bool done() const { return status_.has_value(); }
  // Once done: a linked list, or else null and the reason.
  [[nodiscard]] const ares_addrinfo_node* addresses() const;
  [[nodiscard]] const char* failure() const;
  [[nodiscard]] const char* canonical_name() const;  // may be null

 private:
  static void OnSocket(void* self, ares_socket_t socket, int readable, int writable) noexcept;
  static void OnResult(void* self, int status, int timeouts, ares_addrinfo* result) noexcept;

  ares_channel channel_ = nullptr;
  // Of a fixed size, because the callbacks must not throw. A slot with no events is free.
  std::array<pollfd, ARES_GETSOCK_MAXNUM> sockets_{};
  std::optional<int> status_;
  std::unique_ptr<ares_addrinfo, decltype(&ares_freeaddrinfo)> result_{nullptr, ares_freeaddrinfo};
};

}  // namespace hbase_fdw::net
