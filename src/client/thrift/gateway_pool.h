// Spreads calls over the gateways that answer. A call waits until any connection is free, so a
// gateway that is dead, or has no thread to spare, holds up none.
#pragma once

#include <cstdint>
#include <list>
#include <optional>
#include <string>
#include <vector>

#include "client/net/network.h"
#include "client/thrift/gateway_connection.h"
#include "client/transport.h"

namespace hbase_fdw::thrift {

struct Reply {
  Address gateway;
  std::string message;
};

class GatewayPool final : private net::Activity {
 public:
  GatewayPool(net::Network& network, const std::vector<Address>& gateways);

  // Only queues the message. Its call_timeout starts when it has a connection.
  CallPointer<Reply> Start(std::string message);

  [[nodiscard]] const ClusterOptions& options() const { return network_.options(); }
  [[nodiscard]] std::vector<OpenConnection> Connections() const;
  void CloseIdleConnections(size_t all_but) noexcept;
  void CloseOverdueConnections() noexcept;

 private:
  class Exchange;

  struct Gateway {
    Address address;
    bool has_answered = false;
    // Of a call, or of the last attempt to connect.
    std::optional<CallError> failure = std::nullopt;
    Duration failed_at{};
    // These two are of the last attempt to connect that failed.
    uint64_t calls_before_refusal = 0;
    bool is_busy = false;
  };

  struct Line {
    Line(net::Network& network, Gateway& to) : gateway(to), connection(network, to.address) {}

    // Its call has timed out, but still holds one of the gateway's threads.
    [[nodiscard]] bool is_overdue() const {
      return call == nullptr && !connection.is_opening() && !connection.is_idle();
    }

    Gateway& gateway;
    GatewayConnection connection;
    Exchange* call = nullptr;
    Duration call_deadline = Duration::max();
    // Its place among the sockets of the wait.
    size_t first_socket = 0;
    size_t socket_count = 0;
  };

  [[nodiscard]] size_t call_count() const override;
  [[nodiscard]] bool is_sending() const override;
  void Advance(std::span<const pollfd> sockets, Duration now) override;
  void AddSockets(std::vector<pollfd>& sockets) override;
  [[nodiscard]] Duration NextDeadline(Duration now) const override;

  // Returns false if the line has failed.
  bool AdvanceLine(Line& line, std::span<const pollfd> sockets, Duration now);
  static void FailCall(Line& line, const CallError& failure, Duration now);
  void FailWaitingCalls(const CallError& failure);
  void Dispatch(Duration now);
  void OpenLines(Duration now);
  void NoteRefusal(Gateway& gateway, const CallError& failure, bool was_left_waiting,
                   Duration now) const;
  [[nodiscard]] CallError NoneAnswers() const;
  void Drop(Exchange& call) noexcept;

  net::Network& network_;
  std::vector<Gateway> gateways_;
  std::list<Line> lines_;
  std::list<Exchange*> waiting_;
  uint64_t calls_started_ = 0;
};

}  // namespace hbase_fdw::thrift
