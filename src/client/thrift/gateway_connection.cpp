#include "client/thrift/gateway_connection.h"

#include <Gateway.h>
#include <fmt/format.h>

#include <array>
#include <utility>

#include "client/net/connection_errors.h"
#include "client/thrift/messages.h"
#include "client/thrift/sasl_dialect.h"

namespace hbase_fdw::thrift {
namespace {

constexpr int32_t kThrift2 = 2;
// By default. A gateway closes the connection on a longer frame, without a word.
constexpr size_t kMaxFrameBytes = 2U << 20U;

bool UsesHttp(const ClusterOptions& options) {
  return options.thrift.value().framing == ThriftOptions::Framing::kHttp;
}

net::Destination DestinationOf(const ClusterOptions& options, const Address& gateway) {
  net::Destination destination{gateway, UsesHttp(options)};
  if (options.kerberos) destination.principals = {options.kerberos->service_principal};
  if (!UsesHttp(options)) destination.dialect = &kSaslDialect;
  return destination;
}

bool IsThrift2(const ThriftOptions& options, std::string_view reply) try {
  int32_t kind = 0;
  Decode(options, reply,
         [&](idl::GatewayClient& client) { kind = client.recv_getThriftServerType(); });
  return kind == kThrift2;
} catch (const apache::thrift::TApplicationException&) {
  return false;  // It does not know the question.
}

}  // namespace

GatewayConnection::GatewayConnection(net::Network& network, const Address& gateway)
    : network_(network),
      gateway_(gateway),
      deadline_(network.TimeWaited() + network.options().connect_timeout),
      link_(network, DestinationOf(network.options(), gateway), deadline_) {}

bool GatewayConnection::IsUsable() {
  const bool needs_ticket = network_.options().kerberos && UsesHttp(network_.options());
  return (!needs_ticket || link_.ticket().IsFresh()) && StaysOpen();
}

void GatewayConnection::Begin(std::string message) {
  envelope_ = NewEnvelope(network_.options(), gateway_, link_.ticket());
  outgoing_ = envelope_->Wrap(std::move(message));
  sent_ = 0;
}

std::optional<std::string> GatewayConnection::Advance(std::span<const pollfd> sockets,
                                                      Duration now) try {
  if (is_opening_) Open(sockets, now);
  return is_opening_ || is_idle() ? std::nullopt : Exchange();
} catch (const CallError& failure) {
  const bool is_framed =
      network_.options().thrift.value().framing == ThriftOptions::Framing::kFramed;
  if (!is_framed || outgoing_.size() <= kMaxFrameBytes ||
      failure.state() != sqlstate::kConnectionFailure)
    throw;
  throw CallError(
      Remedy::kGiveUp,
      Error(sqlstate::kProgramLimitExceeded, failure.what(),
            fmt::format("The request had {} bytes, and a framed gateway takes 2 MB by default.",
                        outgoing_.size()),
            "Have an operator raise hbase.regionserver.thrift.framed.max_frame_size_in_mb."));
}

void GatewayConnection::Open(std::span<const pollfd> sockets, Duration now) {
  const ThriftOptions& options = network_.options().thrift.value();
  if (!link_.is_open()) {
    link_.Open(sockets, now);
    if (!link_.is_open()) return;
    Begin(Encode(options, &idl::GatewayClient::send_getThriftServerType));
  }
  const std::optional<std::string> reply = Exchange();
  if (!reply && now >= deadline_) {
    throw net::CouldNotConnect(
        Remedy::kRelocate, gateway_,
        R"(It took the connection, but no answer came within "connect_timeout". So it is )"
        "with a gateway that has no free thread, or wants Kerberos, or another framing or "
        "protocol");
  }
  if (reply && !IsThrift2(options, *reply)) {
    throw net::CouldNotConnect(Remedy::kGiveUp, gateway_,
                               "It is a Thrift1 gateway, and one started as thrift2 is needed");
  }
  // Connecting again would never get further than this.
  if (reply && !StaysOpen()) throw net::CouldNotConnect(Remedy::kRelocate, gateway_, kNoKeepAlive);
  is_opening_ = !reply;
}

std::optional<std::string> GatewayConnection::Exchange() {
  // First, since a gateway that is about to hang up may say why.
  std::array<char, 1U << 16U> buffer;
  while (const size_t count = sent_ == 0 ? 0 : link_.Receive(buffer)) {
    std::optional<std::string> reply = envelope_->Unwrap({buffer.data(), count});
    if (!reply) continue;
    if (is_sending()) throw MalformedReply("came before its request was sent");
    is_closing_ = envelope_->ends_connection();
    envelope_.reset();
    std::string().swap(outgoing_);
    sent_ = 0;
    return reply;
  }
  while (const size_t count =
             is_sending() ? link_.Send(std::string_view(outgoing_).substr(sent_)) : 0) {
    sent_ += count;
  }
  return std::nullopt;
}

Duration GatewayConnection::NextDeadline(Duration now) const {
  if (!is_opening_) return Duration::max();
  return link_.is_open() ? deadline_ : link_.NextStep(now);
}

}  // namespace hbase_fdw::thrift
