#include "client/net/socket.h"

#include <fmt/format.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <system_error>
#include <utility>

namespace hbase_fdw::net {
namespace {

std::string Describe(int error) { return std::generic_category().message(error); }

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
    : address_(std::move(address)), share_(host, address_), connect_deadline_(connect_deadline) {}

Socket::~Socket() { CloseDescriptor(); }

void Socket::Connect(std::span<const pollfd> sockets, Duration now) {
  if (descriptor_ < 0) {
    if (!resolver_) resolver_.emplace(address_);
    resolver_->Advance(sockets);
    if (!resolver_->done() && now < connect_deadline_) return;
    next_address_ = resolver_->addresses();
    if (next_address_ == nullptr) {
      throw CouldNotConnect(Remedy::kAwaitName, address_,
                            fmt::format("Its name does not resolve: {}", resolver_->failure()));
    }
    TryNextAddress(0, now);
  } else if (!sockets.empty() && sockets.front().revents != 0) {
    if (const int error = PendingError(descriptor_); error != 0) {
      TryNextAddress(error, now);
    } else {
      connected_ = true;
      const char* name = resolver_->canonical_name();
      canonical_name_ = name != nullptr ? name : address_.host;
      resolver_.reset();
    }
  } else if (now >= attempt_deadline_) {
    TryNextAddress(ETIMEDOUT, now);
  }
}

void Socket::TryNextAddress(int last_error, Duration now) {
  while (next_address_ != nullptr) {
    CloseDescriptor();
    const ares_addrinfo_node& target = *std::exchange(next_address_, next_address_->ai_next);
    descriptor_ = socket(target.ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (descriptor_ < 0 ||
        (connect(descriptor_, target.ai_addr, target.ai_addrlen) != 0 && errno != EINPROGRESS)) {
      // A family that this machine lacks says less than what another address met.
      if (last_error == 0) last_error = errno;
      continue;
    }
    Enable(descriptor_, IPPROTO_TCP, TCP_NODELAY);
    Enable(descriptor_, SOL_SOCKET, SO_KEEPALIVE);
    // An address that swallows packets must leave time for the others.
    attempt_deadline_ =
        next_address_ == nullptr ? connect_deadline_ : now + (connect_deadline_ - now) / 2;
    return;
  }
  throw CouldNotConnect(
      Remedy::kRelocate, address_,
      last_error == ETIMEDOUT ? "No answer came within \"connect_timeout\"" : Describe(last_error));
}

Duration Socket::NextStep(Duration now) const {
  return descriptor_ < 0 ? std::min<Duration>(now + Resolver::kTick, connect_deadline_)
                         : attempt_deadline_;
}

void Socket::AddSockets(std::vector<pollfd>& sockets, bool wants_to_send) const {
  if (connected_) {
    sockets.push_back({descriptor_, static_cast<short>(POLLIN | (wants_to_send ? POLLOUT : 0)), 0});
  } else if (descriptor_ >= 0) {
    sockets.push_back({descriptor_, POLLOUT, 0});
  } else if (resolver_) {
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
  throw ConnectionLost(address_, Describe(errno));
}

void Socket::CloseDescriptor() {
  if (descriptor_ >= 0) close(std::exchange(descriptor_, -1));
}

}  // namespace hbase_fdw::net
