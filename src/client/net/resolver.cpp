#include "client/net/resolver.h"

#include <arpa/inet.h>
#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <iterator>
#include <string>
#include <utility>

#include "client/net/connection_errors.h"

namespace hbase_fdw::net {
namespace {

// Leaves time to ask a second name server within the default connect_timeout.
constexpr int kQueryTimeoutMilliseconds = 1000;
constexpr std::chrono::milliseconds kTick(100);

bool IsUsed(const pollfd& slot) { return slot.events != 0; }

}  // namespace

Resolver::Resolver(Address address, Duration deadline)
    : address_(std::move(address)), deadline_(deadline) {
  const std::string port = std::to_string(address_.port);
  ares_options options{};
  options.timeout = kQueryTimeoutMilliseconds;
  options.sock_state_cb = OnSocket;
  options.sock_state_cb_data = this;
  const int status =
      ares_init_options(&channel_, &options, ARES_OPT_TIMEOUTMS | ARES_OPT_SOCK_STATE_CB);
  if (status != ARES_SUCCESS) {
    status_ = status;
    return;
  }
  ares_addrinfo_hints hints{};
  hints.ai_flags = ARES_AI_NUMERICSERV | ARES_AI_CANONNAME;
  // Unless it is told, c-ares 1.18 asks the name servers even about an IPv4 address.
  in_addr unused{};
  hints.ai_family = inet_pton(AF_INET, address_.host.c_str(), &unused) == 1 ? AF_INET : AF_UNSPEC;
  hints.ai_socktype = SOCK_STREAM;
  ares_getaddrinfo(channel_, address_.host.c_str(), port.c_str(), &hints, OnResult, this);
}

Resolver::~Resolver() { ares_destroy(channel_); }

void Resolver::AddSockets(std::vector<pollfd>& sockets) const {
  std::ranges::copy_if(sockets_, std::back_inserter(sockets), IsUsed);
}

bool Resolver::Advance(std::span<const pollfd> sockets, Duration now) {
  for (const pollfd& socket : sockets) {
    ares_process_fd(channel_, (socket.revents & ~POLLOUT) != 0 ? socket.fd : ARES_SOCKET_BAD,
                    (socket.revents & POLLOUT) != 0 ? socket.fd : ARES_SOCKET_BAD);
  }
  if (!status_ && now < deadline_) return false;
  next_ = result_ ? result_->nodes : nullptr;
  if (has_next()) return true;
  throw CouldNotConnect(
      Remedy::kAwaitName, address_,
      fmt::format("Its name does not resolve: {}", ares_strerror(status_.value_or(ARES_ETIMEOUT))));
}

const ares_addrinfo_node& Resolver::StartNextTurn(Duration now) {
  const ares_addrinfo_node& target = *std::exchange(next_, next_->ai_next);
  // An address that swallows packets must leave time for the others.
  turn_end_ = has_next() ? now + (deadline_ - now) / 2 : deadline_;
  return target;
}

Duration Resolver::NextStep(Duration now) const {
  return turn_end_.value_or(std::min<Duration>(now + kTick, deadline_));
}

std::string Resolver::CanonicalName() const {
  return result_ && result_->name != nullptr ? result_->name : address_.host;
}

void Resolver::OnSocket(void* self, ares_socket_t socket, int readable, int writable) noexcept {
  auto& slots = static_cast<Resolver*>(self)->sockets_;
  auto* slot = std::ranges::find(slots, socket, &pollfd::fd);
  if (slot == slots.end()) slot = std::ranges::find_if_not(slots, IsUsed);
  if (slot == slots.end()) return;
  slot->fd = socket;
  slot->events = static_cast<short>((readable != 0 ? POLLIN : 0) | (writable != 0 ? POLLOUT : 0));
}

void Resolver::OnResult(void* self, int status, int /*timeouts*/, ares_addrinfo* result) noexcept {
  auto& resolver = *static_cast<Resolver*>(self);
  resolver.status_ = status;
  resolver.result_.reset(result);
}

}  // namespace hbase_fdw::net
