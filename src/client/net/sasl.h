// SASL's GSSAPI mechanism (RFC 4752) on a stream: the handshake, and then the protection agreed on.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "client/cluster_options.h"
#include "client/net/inbox.h"
#include "client/net/security_context.h"
#include "client/net/stream.h"

namespace hbase_fdw::net {

// How a protocol carries the tokens.
struct SaslDialect {
  // Gives the first so many bytes of the server's message, once they have come.
  using Front = std::function<std::optional<std::string_view>(size_t count)>;

  std::string_view opening;
  // What precedes the length of a token of ours.
  std::string_view token_mark;
  std::string_view last_token_mark;
  // Nothing until the message is whole. Throws if it is a refusal.
  std::optional<std::string_view> (*read_token)(const Address& server, const Front& front);
  bool answers_last_token;
  bool frames_unprotected_data;
};

// For a dialect: the bytes that a length of 4 bytes at `at` announces.
std::optional<std::string_view> ReadCounted(const SaslDialect::Front& front, size_t at);

class Sasl final : public Stream {
 public:
  Sasl(Stream& below, const SaslDialect& dialect, const Address& server, const Ticket& ticket,
       Protection least);

  // True once it is done.
  bool Handshake();
  [[nodiscard]] bool wants_to_send() const { return !outgoing_.empty(); }
  [[nodiscard]] std::optional<Protection> protection() const { return protection_; }

  size_t Send(std::string_view bytes) override;
  size_t Receive(std::span<char> buffer) override;

 private:
  [[nodiscard]] bool FramesData() const;
  std::string ChooseProtection(std::string_view token);
  void Queue(std::string_view mark, std::string_view token);
  bool Flush();
  std::optional<std::string_view> Front(size_t count);

  Stream& below_;
  const SaslDialect& dialect_;
  Address server_;
  SecurityContext context_;
  Protection least_;
  std::optional<Protection> protection_;
  size_t most_bytes_a_token_ = 0;

  std::string outgoing_;
  size_t bytes_in_outgoing_ = 0;  // of the caller's
  Inbox incoming_;
  std::string unwrapped_;
  size_t delivered_ = 0;
};

}  // namespace hbase_fdw::net
