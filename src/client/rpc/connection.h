// The calls to one service of one server, multiplexed on a socket that is opened whenever there are
// calls and none is open. A failure of the socket ends the calls on it, and nothing more.
#pragma once

#include <poll.h>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "client/exceptions.h"
#include "client/net/inbox.h"
#include "client/net/link.h"
#include "client/rpc/framing.h"
#include "client/transport.h"

namespace hbase_fdw::rpc {

class Connection;

// One request and its reply. An exception in the reply is thrown as a CallError.
class Exchange final : public Call<Reply> {
 public:
  Exchange(Connection& connection, const Request& request, std::string table, Duration now);
  Exchange(const Exchange&) = delete;
  Exchange& operator=(const Exchange&) = delete;
  ~Exchange() override;

  std::optional<Reply> Poll() override;

 private:
  friend class Connection;

  Connection& connection_;
  CallSubject subject_;
  Duration started_;
  std::chrono::milliseconds timeout_;
  uint32_t id_ = 0;
  std::optional<Reply> reply_;
  std::optional<CallError> failure_;
};

class Connection final : public net::Activity {
 public:
  Connection(net::Network& network, net::Destination destination, std::string greeting);

  [[nodiscard]] size_t call_count() const override { return calls_.size(); }
  [[nodiscard]] bool is_sending() const override { return !calls_.empty() && !outgoing_.empty(); }
  void Advance(std::span<const pollfd> sockets, Duration now) override;
  void AddSockets(std::vector<pollfd>& sockets) override;
  [[nodiscard]] Duration NextDeadline(Duration now) const override;

  // It may still be opening.
  [[nodiscard]] const std::optional<net::Link>& link() const { return link_; }
  // There must be no calls.
  void Close() noexcept;
  // Ignores the reply. The request is dropped unless the link is open and has nothing else to send.
  // What the socket does not take at once goes out ahead of the next call.
  void Notify(const Request& request) noexcept;

 private:
  friend class Exchange;

  struct Outgoing {
    uint32_t call_id;
    std::string bytes;
  };

  void Add(Exchange& call, const Request& request);
  void Drop(uint32_t call_id) noexcept;
  uint32_t NewCallId();

  void Send();
  void Receive(Duration now);
  void Deliver(Reply reply);
  void ExpireCalls(Duration now);
  void FailAll(const CallError& failure);

  net::Network& network_;
  const net::Destination destination_;
  const Address& address_ = destination_.address;
  const std::string greeting_;

  std::optional<net::Link> link_;
  std::map<uint32_t, Exchange*> calls_;  // that have yet to end
  uint32_t next_call_id_ = 0;

  std::deque<Outgoing> outgoing_;
  size_t sent_ = 0;                // of the first of them
  std::set<uint32_t> unanswered_;  // sent at least in part, and perhaps dropped since
  std::set<uint32_t> unheeded_;

  std::optional<size_t> frame_length_;  // unknown while the prefix is being read
  net::Inbox incoming_;
  Duration last_heard_{};
};

}  // namespace hbase_fdw::rpc
