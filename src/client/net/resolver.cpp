#include "client/net/resolver.h"

#include <arpa/inet.h>

#include <algorithm>
#include <iterator>
#include <string>

namespace hbase_fdw::net {
namespace {

// Leaves time to ask a second name server within the default connect_timeout.
constexpr int kQueryTimeoutMilliseconds = 1000;

bool IsUsed(const pollfd& slot) { return slot.events != 0; }

}  // namespace

Resolver::Resolver(const Address& address) {
  const std::string port = std::to_string(address.port);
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
  hints.ai_family = inet_pton(AF_INET, address.host.c_str(), &unused) == 1 ? AF_INET : AF_UNSPEC;
  hints.ai_socktype = SOCK_STREAM;
  ares_getaddrinfo(channel_, address.host.c_str(), port.c_str(), &hints, OnResult, this);
}

Resolver::~Resolver() { ares_destroy(channel_); }

void Resolver::AddSockets(std::vector<pollfd>& sockets) const {
  std::ranges::copy_if(sockets_, std::back_inserter(sockets), IsUsed);
}

void Resolver::Advance(std::span<const pollfd> sockets) {
  for (const pollfd& socket : sockets) {
    ares_process_fd(channel_, (socket.revents & ~POLLOUT) != 0 ? socket.fd : ARES_SOCKET_BAD,
                    (socket.revents & POLLOUT) != 0 ? socket.fd : ARES_SOCKET_BAD);
  }
}

const ares_addrinfo_node* Resolver::addresses() const { return result_ ? result_->nodes : nullptr; }

const char* Resolver::canonical_name() const { return result_ ? result_->name : nullptr; }

const char* Resolver::failure() const { return ares_strerror(status_.value_or(ARES_ETIMEOUT)); }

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
