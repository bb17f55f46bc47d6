// TLS on a connected socket.
#pragma once

#include <memory>

#include "client/cluster_options.h"
#include "client/net/socket.h"
#include "client/net/stream.h"

struct ssl_st;

namespace hbase_fdw::net {

class Tls final : public Stream {
 public:
  enum class Progress : uint8_t { kDone, kWantsToReceive, kWantsToSend, kNotSpoken };

  // It reads the options' files, so each connection has the certificates that are there now.
  Tls(const TlsOptions& options, Address server, const Socket& socket);

  Progress Handshake();
  size_t Send(std::string_view bytes) override;
  size_t Receive(std::span<char> buffer) override;

 private:
  size_t BytesMoved(int result, size_t count);
  void ThrowIfRefused(unsigned long error) const;

  Address server_;
  std::unique_ptr<ssl_st, void (*)(ssl_st*)> session_;
};

}  // namespace hbase_fdw::net
