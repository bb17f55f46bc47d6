// A connection with all the security that the options ask for: TCP, then TLS, then Kerberos.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "client/net/errand.h"
#include "client/net/network.h"
#include "client/net/socket.h"
#include "client/net/tls.h"

namespace hbase_fdw::net {

class Sasl;
struct SaslDialect;

struct Destination {
  Address address;
  bool may_use_tls = true;
  // Under Kerberos, those that the server may have, in the order in which to try them.
  std::vector<std::string> principals = {};
  // If null, the link only gets the ticket.
  const SaslDialect* dialect = nullptr;
};

class Link final : public Stream {
 public:
  // It must be open by the deadline.
  Link(Network& network, Destination destination, Duration deadline);
  ~Link() override;

  [[nodiscard]] bool is_open() const { return stage_ == Stage::kOpen; }
  // Whether the server has taken the connection, and the next word is its own.
  [[nodiscard]] bool is_accepted() const {
    return stage_ != Stage::kSocket && stage_ != Stage::kTicket;
  }
  // These three are as in Socket.
  void Open(std::span<const pollfd> sockets, Duration now);
  [[nodiscard]] Duration NextStep(Duration now) const;
  void AddSockets(std::vector<pollfd>& sockets, bool wants_to_send) const;

  size_t Send(std::string_view bytes) override { return top_->Send(bytes); }
  size_t Receive(std::span<char> buffer) override { return top_->Receive(buffer); }
  // False if the peer has closed the connection, or sent something.
  [[nodiscard]] bool IsQuiet();

  [[nodiscard]] bool uses_tls() const { return tls_.has_value(); }
  [[nodiscard]] std::optional<Protection> protection() const;
  [[nodiscard]] const Ticket& ticket() const { return ticket_; }

 private:
  enum class Stage : uint8_t { kSocket, kTls, kTicket, kSasl, kOpen };

  void StartOver();
  // Each returns false if it has to wait.
  bool TakeStep(std::span<const pollfd> sockets, Duration now);
  bool SetUpTls();
  bool GetTicket();
  [[nodiscard]] CallError TooSlow() const;

  Network& network_;
  Destination destination_;
  Duration deadline_;
  Stage stage_ = Stage::kSocket;
  bool is_plain_ = false;
  std::vector<std::string> services_;  // the principals, with the server's names in them
  size_t service_ = 0;
  std::optional<CallError> first_refusal_;

  std::optional<Socket> socket_;
  std::optional<Tls> tls_;
  bool tls_wants_to_send_ = false;
  std::optional<DescriptorShare> errand_share_;
  std::shared_ptr<Errand> errand_;
  Ticket ticket_;
  std::unique_ptr<Sasl> sasl_;
  Stream* top_ = nullptr;
};

}  // namespace hbase_fdw::net
