#include "client/thrift/envelope.h"

#include <cstdint>
#include <utility>

#include "client/bytes.h"
#include "client/net/security_context.h"
#include "client/thrift/messages.h"

namespace hbase_fdw::thrift {
namespace {

class Unframed final : public Envelope {
 public:
  Unframed(const ThriftOptions& options, Address gateway)
      : gateway_(std::move(gateway)), end_(options) {}

  std::string Wrap(std::string message) override { return message; }

  std::optional<std::string> Unwrap(std::string_view more) override {
    reply_ += more;
    // This is how SASL's handshake reports an error, and no message starts so.
    if (reply_.starts_with('\x04')) throw net::WantsKerberos(gateway_);
    if (reply_.size() > kMaxMessageBytes) throw MalformedReply("is too long");
    return end_.IsReached(reply_) ? std::optional(std::move(reply_)) : std::nullopt;
  }

 private:
  Address gateway_;
  MessageEnd end_;
  std::string reply_;
};

class Framed final : public Envelope {
 public:
  std::string Wrap(std::string message) override {
    const std::string length = BigEndian(static_cast<uint32_t>(message.size()));
    return std::move(message.insert(0, length));
  }

  std::optional<std::string> Unwrap(std::string_view more) override {
    reply_ += more;
    if (reply_.size() < sizeof(uint32_t)) return std::nullopt;
    const size_t size = sizeof(uint32_t) + ReadBigEndian<uint32_t>(reply_);
    if (size > kMaxMessageBytes || size < reply_.size()) throw MalformedReply("is not in a frame");
    if (reply_.size() < size) return std::nullopt;
    return std::move(reply_.erase(0, sizeof(uint32_t)));
  }

 private:
  std::string reply_;
};

}  // namespace

std::unique_ptr<Envelope> NewEnvelope(const ClusterOptions& options, const Address& gateway,
                                      const net::Ticket& ticket) {
  const ThriftOptions& thrift = options.thrift.value();
  if (thrift.framing == ThriftOptions::Framing::kHttp)
    return NewHttpEnvelope(options, gateway, ticket);
  if (thrift.framing == ThriftOptions::Framing::kFramed) return std::make_unique<Framed>();
  return std::make_unique<Unframed>(thrift, gateway);
}

}  // namespace hbase_fdw::thrift
