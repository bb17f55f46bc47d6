#include "client/net/link.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "client/net/connection_errors.h"
#include "client/net/sasl.h"

namespace hbase_fdw::net {
namespace {

// A server logs each attempt. But it may only have been restarting.
constexpr std::chrono::seconds kMemoryOfPlain(5);
// While another link logs in.
constexpr std::chrono::milliseconds kLoginTick(10);

}  // namespace

Link::Link(Network& network, Destination destination, Duration deadline)
    : network_(network), destination_(std::move(destination)), deadline_(deadline) {
  StartOver();
}

Link::~Link() = default;

void Link::StartOver() {
  sasl_.reset();
  errand_.reset();
  errand_share_.reset();
  tls_.reset();
  top_ = &socket_.emplace(destination_.address, network_.host(), deadline_);
  stage_ = Stage::kSocket;
}

void Link::Open(std::span<const pollfd> sockets, Duration now) {
  while (!is_open()) {
    try {
      if (!TakeStep(std::exchange(sockets, {}), now)) break;
    } catch (const CallError& failure) {
      if (stage_ < Stage::kTicket || failure.remedy() != Remedy::kGiveUp) throw;
      if (!first_refusal_) first_refusal_ = failure;
      if (++service_ == services_.size()) {
        network_.login.ForgetTickets();
        throw CallError(*first_refusal_);
      }
      StartOver();
    }
  }
  if (!is_open() && stage_ != Stage::kSocket && now >= deadline_) throw TooSlow();
}

bool Link::TakeStep(std::span<const pollfd> sockets, Duration now) {
  switch (stage_) {
    case Stage::kSocket:
      socket_->Connect(sockets, now);
      if (!socket_->connected()) return false;
      stage_ = Stage::kTls;
      return true;
    case Stage::kTls:
      return SetUpTls();
    case Stage::kTicket:
      return GetTicket();
    default:
      if (!sasl_->Handshake()) return false;
      stage_ = Stage::kOpen;
      return true;
  }
}

bool Link::SetUpTls() {
  const TlsOptions& options = network_.options().tls;
  const Address& server = destination_.address;
  if (options.mode != TlsOptions::Mode::kDisable && destination_.may_use_tls && !is_plain_ &&
      std::chrono::steady_clock::now() >= network_.plain_until[server]) {
    if (!tls_) top_ = &tls_.emplace(options, server, *socket_);
    const Tls::Progress progress = tls_->Handshake();
    if (progress == Tls::Progress::kNotSpoken) {
      if (options.mode != TlsOptions::Mode::kPrefer) {
        // A server that is going down would look the same.
        throw CallError(
            Remedy::kWaitForCluster,
            SecurityFailure(
                fmt::format("HBase server {} does not speak TLS", server.ToString()),
                "It did not answer the handshake with a certificate.",
                R"(Have an operator enable TLS there, or change the server option "sslmode".)"));
      }
      is_plain_ = true;
      network_.plain_until[server] = std::chrono::steady_clock::now() + kMemoryOfPlain;
      StartOver();
      return true;
    }
    tls_wants_to_send_ = progress == Tls::Progress::kWantsToSend;
    if (progress != Tls::Progress::kDone) return false;
  }
  if (services_.empty())
    services_ = ServicesFor(destination_.principals, {server.host, socket_->canonical_name()});
  stage_ = services_.empty() ? Stage::kOpen : Stage::kTicket;
  return true;
}

bool Link::GetTicket() {
  const KerberosOptions& options = network_.options().kerberos.value();
  const std::string& service = services_.at(service_);
  const Ticket* ticket = network_.login.Find(service);
  if (ticket == nullptr || errand_) {
    if (!errand_) {
      errand_share_.emplace(network_.host(), destination_.address);
      errand_ = network_.login.StartFetch(options, service);
      if (!errand_) return false;
    }
    const std::optional<std::string> fetched = errand_->Poll();
    if (!fetched) return false;
    errand_.reset();
    ticket = &network_.login.Keep(service, *fetched);
  }
  errand_share_.reset();
  ticket_ = *ticket;
  if (destination_.dialect != nullptr) {
    sasl_ = std::make_unique<Sasl>(*top_, *destination_.dialect, destination_.address, ticket_,
                                   options.least_protection);
    top_ = sasl_.get();
  }
  stage_ = sasl_ ? Stage::kSasl : Stage::kOpen;
  return true;
}

CallError Link::TooSlow() const {
  if (stage_ == Stage::kTicket) {
    return {Remedy::kWaitForCluster,
            SecurityFailure("could not get a Kerberos ticket",
                            R"(The KDC did not answer within "connect_timeout".)",
                            "Check that it is up, and is named in this machine's krb5.conf.")};
  }
  return CouldNotConnect(
      Remedy::kRelocate, destination_.address,
      fmt::format(R"(No answer came within "connect_timeout" to the {} handshake)",
                  stage_ == Stage::kTls ? "TLS" : "Kerberos"));
}

Duration Link::NextStep(Duration now) const {
  if (stage_ == Stage::kTicket && !errand_) return std::min<Duration>(now + kLoginTick, deadline_);
  return stage_ == Stage::kSocket ? socket_->NextStep(now) : deadline_;
}

void Link::AddSockets(std::vector<pollfd>& sockets, bool wants_to_send) const {
  if (errand_) {
    sockets.push_back(errand_->socket());
  } else if (is_open()) {
    socket_->AddSockets(sockets, wants_to_send);
  } else if (stage_ != Stage::kTicket) {
    socket_->AddSockets(sockets, sasl_ ? sasl_->wants_to_send() : tls_wants_to_send_);
  }
}

bool Link::IsQuiet() try {
  std::array<char, 1> byte{};
  return is_open() && Receive(byte) == 0;
} catch (const CallError&) {
  return false;
}

std::optional<Protection> Link::protection() const {
  if (sasl_) return sasl_->protection();
  return destination_.principals.empty() ? std::nullopt
                                         : std::optional(Protection::kAuthentication);
}

}  // namespace hbase_fdw::net
