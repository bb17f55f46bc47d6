#include "client/thrift/gateway_pool.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <random>
#include <utility>

#include "client/net/connection_errors.h"

namespace hbase_fdw::thrift {
namespace {

// Each takes one of the gateway's threads. When it has none left, connections wait.
constexpr ptrdiff_t kMaxLinesToAGateway = 8;
// How long a gateway that failed is left alone, while another will do.
constexpr std::chrono::seconds kRest(5);

}  // namespace

class GatewayPool::Exchange final : public Call<Reply> {
 public:
  Exchange(GatewayPool& pool, std::string bytes)
      : message(std::move(bytes)), number(++pool.calls_started_), pool_(pool) {
    pool_.waiting_.push_back(this);
  }
  Exchange(const Exchange&) = delete;
  Exchange& operator=(const Exchange&) = delete;
  ~Exchange() override { pool_.Drop(*this); }

  std::optional<Reply> Poll() override {
    if (failure) throw CallError(*failure);
    return std::exchange(reply, std::nullopt);
  }

  std::string message;
  uint64_t number;
  std::optional<Reply> reply;
  std::optional<CallError> failure;

 private:
  GatewayPool& pool_;
};

GatewayPool::GatewayPool(net::Network& network, const std::vector<Address>& gateways)
    : Activity(network), network_(network) {
  for (const Address& address : gateways) gateways_.push_back({address});
  // Otherwise every session would favour the same one.
  std::ranges::shuffle(gateways_, std::random_device());
}

CallPointer<Reply> GatewayPool::Start(std::string message) {
  return std::make_unique<Exchange>(*this, std::move(message));
}

void GatewayPool::Drop(Exchange& call) noexcept {
  waiting_.remove(&call);
  lines_.remove_if([&](const Line& line) { return line.call == &call; });
  // Nothing would advance them.
  if (call_count() == 0)
    lines_.remove_if([](const Line& line) { return line.connection.is_opening(); });
}

void GatewayPool::CloseIdleConnections(size_t all_but) noexcept {
  size_t idle = 0;
  lines_.remove_if([&](const Line& line) { return line.connection.is_idle() && ++idle > all_but; });
}

void GatewayPool::CloseOverdueConnections() noexcept {
  lines_.remove_if(std::mem_fn(&Line::is_overdue));
}

size_t GatewayPool::call_count() const {
  return waiting_.size() + std::ranges::count_if(lines_, &Line::call);
}

bool GatewayPool::is_sending() const {
  return !waiting_.empty() || std::ranges::any_of(lines_, [](const Line& line) {
    return line.call != nullptr && line.connection.is_sending();
  });
}

void GatewayPool::AddSockets(std::vector<pollfd>& sockets) {
  const size_t start = sockets.size();
  for (Line& line : lines_) {
    line.first_socket = sockets.size() - start;
    if (!line.connection.is_idle()) line.connection.AddSockets(sockets);
    line.socket_count = sockets.size() - start - line.first_socket;
  }
}

Duration GatewayPool::NextDeadline(Duration now) const {
  Duration deadline = now + kRest;
  for (const Line& line : lines_) {
    deadline = std::min({deadline, line.call_deadline, line.connection.NextDeadline(now)});
  }
  return deadline;
}

void GatewayPool::Advance(std::span<const pollfd> sockets, Duration now) {
  lines_.remove_if([&](Line& line) {
    const auto own =
        sockets.empty() ? sockets : sockets.subspan(line.first_socket, line.socket_count);
    return !AdvanceLine(line, own, now);
  });
  Dispatch(now);
  OpenLines(now);
  if (!waiting_.empty() && std::ranges::all_of(lines_, &Line::is_overdue))
    FailWaitingCalls(NoneAnswers());
}

bool GatewayPool::AdvanceLine(Line& line, std::span<const pollfd> sockets, Duration now) try {
  if (line.call != nullptr && line.connection.is_idle())
    line.connection.Begin(std::move(line.call->message));
  const bool was_opening = line.connection.is_opening();
  std::optional<std::string> reply = line.connection.Advance(sockets, now);
  if (was_opening && !line.connection.is_opening())
    line.gateway = {.address = line.gateway.address, .has_answered = true};
  if (reply) {
    if (line.call != nullptr)
      std::exchange(line.call, nullptr)->reply = {line.gateway.address, std::move(*reply)};
    line.call_deadline = Duration::max();
    if (now - line.gateway.failed_at >= kRest) line.gateway.failure.reset();
  }
  if (now < line.call_deadline) return true;
  if (line.is_overdue()) return false;
  const CallError timeout = net::TimedOut(line.gateway.address, options().call_timeout);
  FailCall(line, timeout, now);
  // Otherwise they would time out one after another, long past retry_timeout.
  FailWaitingCalls(timeout);
  // It stays among the gateway's lines, or each retry would take another of its threads.
  line.call_deadline = now + options().retry_timeout;
  return !line.connection.is_sending();
} catch (const CallError& failure) {
  if (failure.state() == sqlstate::kInvalidAuthorization) network_.login.ForgetTickets();
  if (line.call != nullptr) {
    FailCall(line, failure, now);
  } else if (line.connection.is_opening()) {
    NoteRefusal(line.gateway, failure, line.connection.WasLeftWaiting(now), now);
  }
  return false;
}

void GatewayPool::FailCall(Line& line, const CallError& failure, Duration now) {
  // A gateway goes on trying for minutes, whether or not anyone waits for it.
  const bool is_under_way =
      failure.state() == sqlstate::kConnectionFailure && !line.connection.is_sending();
  std::exchange(line.call, nullptr)->failure = is_under_way ? failure.StillUnderWay() : failure;
  // The fault may be a region's, so the gateway is only left alone while there are others.
  line.gateway.failure = failure;
  line.gateway.failed_at = now;
}

void GatewayPool::FailWaitingCalls(const CallError& failure) {
  for (Exchange* call : std::exchange(waiting_, {})) call->failure = failure.WithNoEffect();
}

void GatewayPool::NoteRefusal(Gateway& gateway, const CallError& failure, bool was_left_waiting,
                              Duration now) const {
  gateway.failure = failure;
  gateway.failed_at = now;
  gateway.calls_before_refusal = calls_started_;
  // One that has never answered may as well speak another protocol.
  gateway.is_busy = was_left_waiting && gateway.has_answered;
}

void GatewayPool::Dispatch(Duration now) {
  // Of the idle lines, those to the least busy gateway come first, and those to one that failed
  // last.
  const auto rank = [&](const Line& line) {
    const auto calls = std::ranges::count_if(lines_, [&](const Line& other) {
      return &other.gateway == &line.gateway && other.call != nullptr;
    });
    return std::tuple(!line.connection.is_idle(), line.gateway.failure.has_value(), calls);
  };
  while (!waiting_.empty()) {
    const auto line = std::ranges::min_element(lines_, {}, rank);
    if (line == lines_.end() || !line->connection.is_idle()) return;
    if (line->connection.IsUsable()) {
      line->call = waiting_.front();
      line->call_deadline = now + options().call_timeout;
      waiting_.pop_front();
      if (AdvanceLine(*line, {}, now)) continue;
    }
    lines_.erase(line);
  }
}

void GatewayPool::OpenLines(Duration now) {
  const auto is_opening = [](const Line& line) { return line.connection.is_opening(); };
  const auto lines_to = [&](const Gateway& gateway) {
    return std::ranges::count_if(lines_,
                                 [&](const Line& line) { return &line.gateway == &gateway; });
  };
  const auto has_usable_line = [&](const Gateway& gateway) {
    return std::ranges::any_of(
        lines_, [&](const Line& line) { return &line.gateway == &gateway && !line.is_overdue(); });
  };
  while (!waiting_.empty()) {
    // While none works, each gateway gets one attempt for each call, and all at the same time.
    const bool none_works = std::ranges::all_of(
        lines_, [&](const Line& line) { return is_opening(line) || line.is_overdue(); });
    if (!none_works &&
        std::cmp_greater_equal(std::ranges::count_if(lines_, is_opening), waiting_.size()))
      return;
    Gateway* best = nullptr;
    for (Gateway& gateway : gateways_) {
      const bool is_due =
          !gateway.failure || (none_works ? gateway.calls_before_refusal < waiting_.front()->number
                                          : now - gateway.failed_at >= kRest);
      // Overdue lines leave room for one more, since their answers may never come.
      const bool has_room = !has_usable_line(gateway) || (!none_works && !gateway.failure &&
                                                          lines_to(gateway) < kMaxLinesToAGateway);
      if (is_due && has_room && (best == nullptr || lines_to(gateway) < lines_to(*best)))
        best = &gateway;
    }
    if (best == nullptr) return;
    try {
      if (!AdvanceLine(lines_.emplace_back(network_, *best), {}, now)) lines_.pop_back();
    } catch (const CallError& failure) {
      NoteRefusal(*best, failure, /*was_left_waiting=*/false, now);
    }
  }
}

CallError GatewayPool::NoneAnswers() const {
  std::vector<std::string> problems;
  for (const Gateway& gateway : gateways_) {
    if (!gateway.failure) continue;
    if (gateway.failure->state() == sqlstate::kInvalidAuthorization) return *gateway.failure;
    problems.push_back(
        fmt::format("{}: {}", gateway.address.ToString(), gateway.failure->detail()));
  }
  std::ranges::sort(problems);
  return {
      std::ranges::any_of(gateways_, &Gateway::is_busy) ? Remedy::kBackOff
                                                        : Remedy::kWaitForCluster,
      Error(
          sqlstate::kUnableToConnect, "could not connect to an HBase Thrift2 gateway",
          fmt::format("{}", fmt::join(problems, " ")),
          R"(Check that the server option "hosts" names one (usually port 9090), and that )"
          R"("thrift_transport", "thrift_protocol", "auth" and "sslmode" are as it was )"
          R"(started. It may also have no thread to spare. For a region server's port, drop "transport".)")};
}

std::vector<OpenConnection> GatewayPool::Connections() const {
  std::vector<OpenConnection> open;
  for (const Line& line : lines_) {
    if (line.connection.is_opening()) continue;
    const net::Link& link = line.connection.link();
    open.push_back({line.gateway.address, "Thrift2", line.call != nullptr ? 1U : 0U,
                    link.uses_tls(), link.protection()});
  }
  return open;
}

}  // namespace hbase_fdw::thrift
