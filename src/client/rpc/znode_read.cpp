#include "client/rpc/znode_read.h"

#include <fmt/format.h>
#include <netdb.h>
#include <sys/socket.h>
#include <zookeeper/zookeeper.h>

#include <algorithm>
#include <array>
#include <utility>

#include "client/net/connection_errors.h"

namespace hbase_fdw::rpc {
namespace {

constexpr int kSessionMilliseconds = 30'000;
constexpr size_t kMaxNodeBytes = 4096;

}  // namespace

ZnodeRead::ZnodeRead(net::Network& network, const Address& member, std::string path)
    : Activity(network),
      member_(member),
      path_(std::move(path)),
      deadline_(network.TimeWaited() + network.options().connect_timeout),
      share_(network.host(), member),
      resolver_(member, deadline_),
      data_(kMaxNodeBytes) {}

std::optional<Znode> ZnodeRead::Poll() {
  if (failure_) throw CallError(*failure_);
  return node_;
}

void ZnodeRead::Advance(std::span<const pollfd> sockets, Duration now) try {
  if (resolver_.has_started_turns()) {
    Exchange(sockets);
  } else {
    if (!resolver_.Advance(sockets, now)) return;
    TryNextAddress(now);
  }
  while ((status_ ? status_ == ZCONNECTIONLOSS : now >= resolver_.NextStep(now)) &&
         resolver_.has_next() && now < deadline_) {
    TryNextAddress(now);
  }
  const std::optional<int> status = status_;
  if (status == ZOK || status == ZNONODE) {
    node_.emplace();
    if (status == ZOK) node_->data.emplace(data_.begin(), data_.end());
    Close();
  } else if (status) {
    throw net::CouldNotConnect(Remedy::kRelocate, member_,
                               status == ZCONNECTIONLOSS
                                   ? "It refused the connection, closed it, or is not ZooKeeper"
                                   : fmt::format("ZooKeeper says: {}", zerror(*status)));
  } else if (now >= deadline_) {
    throw net::CouldNotConnect(Remedy::kRelocate, member_,
                               R"(No answer came within "connect_timeout")");
  }
} catch (const CallError& failure) {
  failure_ = failure;
  Close();
}

// The library is given a number, since it would block while it looked up a name.
void ZnodeRead::TryNextAddress(Duration now) {
  Close();
  const ares_addrinfo_node& target = resolver_.StartNextTurn(now);
  std::array<char, NI_MAXHOST> host{};
  getnameinfo(target.ai_addr, target.ai_addrlen, host.data(), host.size(), nullptr, 0,
              NI_NUMERICHOST);
  zoo_set_debug_level(static_cast<ZooLogLevel>(0));  // It would write to PostgreSQL's log.
  session_ = zookeeper_init(fmt::format("{}:{}", host.data(), member_.port).c_str(), nullptr,
                            kSessionMilliseconds, nullptr, nullptr, 0);
  status_ = ZCONNECTIONLOSS;
  if (session_ == nullptr) return;
  status_.reset();
  if (const int queued = zoo_aget(session_, path_.c_str(), 0, OnData, this); queued != ZOK) {
    status_ = queued;
  }
  Exchange({});
}

void ZnodeRead::Exchange(std::span<const pollfd> sockets) {
  const int ready = sockets.empty() ? 0 : sockets.front().revents;
  int outcome = ZOK;
  if (ready != 0) {
    outcome = zookeeper_process(session_, ((ready & ~POLLOUT) != 0 ? ZOOKEEPER_READ : 0) |
                                              ((ready & POLLOUT) != 0 ? ZOOKEEPER_WRITE : 0));
  }
  int interest = 0;
  timeval patience{};
  socket_.fd = -1;
  if (outcome == ZOK || outcome == ZNOTHING) {
    outcome = zookeeper_interest(session_, &socket_.fd, &interest, &patience);
  }
  socket_.events = static_cast<short>(((interest & ZOOKEEPER_READ) != 0 ? POLLIN : 0) |
                                      ((interest & ZOOKEEPER_WRITE) != 0 ? POLLOUT : 0));
  if (!status_ && (outcome != ZOK || socket_.fd < 0)) status_ = ZCONNECTIONLOSS;
}

void ZnodeRead::AddSockets(std::vector<pollfd>& sockets) {
  if (resolver_.has_started_turns()) {
    sockets.push_back(socket_);
  } else {
    resolver_.AddSockets(sockets);
  }
}

Duration ZnodeRead::NextDeadline(Duration now) const { return resolver_.NextStep(now); }

void ZnodeRead::Close() noexcept {
  if (session_ == nullptr) return;
  // The library then ends the session without waiting for the member's answer.
  if (socket_.fd >= 0) shutdown(std::exchange(socket_.fd, -1), SHUT_RD);
  zookeeper_close(std::exchange(session_, nullptr));
}

void ZnodeRead::OnData(int status, const char* data, int size, const Stat* /*stat*/,
                       const void* self) noexcept {
  auto& read = *static_cast<ZnodeRead*>(const_cast<void*>(self));
  read.status_ = status;
  if (status != ZOK) return;
  read.data_.resize(std::clamp<int>(size, 0, kMaxNodeBytes));
  std::copy_n(data, read.data_.size(), read.data_.begin());
}

}  // namespace hbase_fdw::rpc
