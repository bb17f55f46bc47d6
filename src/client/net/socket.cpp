#include "client/net/socket.h"

#include <fmt/format.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include "client/net/connection_errors.h"

namespace hbase_fdw::net {
namespace {

std::string SystemMessage(int error) { return std::generic_category().message(error); }

void Enable(int descriptor, int level, int option) {
  const int on = 1;
  setsockopt(descriptor, level, option, &on, sizeof(on));
}

int PendingError(int descriptor) {
  int error = 0;
  socklen_t size = sizeof(error);
  return getsockopt(descriptor, SOL_SOCKET, SO_ERROR, &error, &size) == 0 ? error : errno;
}

}  // namespace

DescriptorShare::DescriptorShare(HostProcess& host, const Address& server) : host_(host) {
  if (!host_.AcquireDescriptor()) {
    throw CallError(Remedy::kTryAFewTimes,
                    Error(sqlstate::kInsufficientResources,
                          fmt::format("could not connect to HBase server {}", server.ToString()),
                          "This session has too many open files.",
                          "Raise max_files_per_process, and the system's limit if need be."));
  }
}

Socket::Socket(Address address, HostProcess& host, Duration connect_deadline)
    : address_(std::move(address)),
      share_(host, address_),
      resolver_(std::in_place, address_, connect_deadline) {}

Socket::~Socket() { CloseDescriptor(); }

void Socket::Connect(std::span<const pollfd> sockets, Duration now) {
  Resolver& resolver = resolver_.value();
  if (!resolver.has_started_turns()) {
    if (resolver.Advance(sockets, now)) TryNextAddress(0, now);
  } else if (!sockets.empty() && sockets.front().revents != 0) {
    if (const int error = PendingError(descriptor_); error != 0) {
      TryNextAddress(error, now);
    } else {
      canonical_name_ = resolver.CanonicalName();
      resolver_.reset();
    }
  } else if (now >= resolver.NextStep(now)) {
    TryNextAddress(ETIMEDOUT, now);
  }
}

void Socket::TryNextAddress(int last_error, Duration now) {
  Resolver& resolver = resolver_.value();
  while (resolver.has_next()) {
    CloseDescriptor();
    const ares_addrinfo_node& target = resolver.StartNextTurn(now);
    descriptor_ = socket(target.ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (descriptor_ < 0 ||
        (connect(descriptor_, target.ai_addr, target.ai_addrlen) != 0 && errno != EINPROGRESS)) {
      // A family that this machine lacks says less than what another address met.
      if (last_error == 0) last_error = errno;
      continue;
    }
    Enable(descriptor_, IPPROTO_TCP, TCP_NODELAY);
    Enable(descriptor_, SOL_SOCKET, SO_KEEPALIVE);
    return;
  }
  throw CouldNotConnect(Remedy::kRelocate, address_,
                        last_error == ETIMEDOUT ? "No answer came within \"connect_timeout\""
                                                : SystemMessage(last_error));
}

void Socket::AddSockets(std::vector<pollfd>& sockets, bool wants_to_send) const {
  if (!resolver_) {
    sockets.push_back({descriptor_, static_cast<short>(POLLIN | (wants_to_send ? POLLOUT : 0)), 0});
  } else if (descriptor_ >= 0) {
    sockets.push_back({descriptor_, POLLOUT, 0});
  } else {
    resolver_->AddSockets(sockets);
  }
}

size_t Socket::Send(std::string_view bytes) {
  return BytesMoved(send(descriptor_, bytes.data(), bytes.size(), MSG_NOSIGNAL));
}

size_t Socket::Receive(std::span<char> buffer) {
  const ssize_t result = read(descriptor_, buffer.data(), buffer.size());
  if (result == 0) throw ConnectionLost(address_, "The server closed the connection");
  return BytesMoved(result);
}

size_t Socket::BytesMoved(ssize_t result) const {
  if (result >= 0) return static_cast<size_t>(result);
  if (errno == EAGAIN || errno == EINTR) return 0;
  throw ConnectionLost(address_, SystemMessage(errno));
}

void Socket::CloseDescriptor() {
  if (descriptor_ >= 0) close(std::exchange(descriptor_, -1));
}

}  // namespace hbase_fdw::net
