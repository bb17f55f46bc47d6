#include "client/net/sasl.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <utility>

#include "client/bytes.h"

namespace hbase_fdw::net {
namespace {

constexpr size_t kLengthBytes = sizeof(uint32_t);
constexpr size_t kMaxHandshakeTokenBytes = 1U << 16U;
// HBase wraps a whole reply as one token, whatever size was agreed on.
constexpr size_t kMaxDataTokenBytes = (1U << 30U) + 1024;
constexpr uint32_t kBufferSizeMask = 0xFFFFFF;
constexpr size_t kWrappingBytes = 128;
constexpr size_t kFirstBufferBytes = 1U << 20U;

// In the first byte of an offer or a choice.
uint32_t BitOf(Protection protection) { return 1U << (24U + static_cast<unsigned>(protection)); }

std::optional<std::string_view> ReadUpTo(const SaslDialect::Front& front, size_t at, size_t most) {
  const std::optional<std::string_view> prefix = front(at + kLengthBytes);
  if (!prefix) return std::nullopt;
  const size_t length = ReadBigEndian<uint32_t>(prefix->substr(at));
  if (length > most) throw MalformedReply("has too long a security token");
  const std::optional<std::string_view> whole = front(at + kLengthBytes + length);
  return whole ? std::optional(whole->substr(at + kLengthBytes)) : std::nullopt;
}

}  // namespace

std::optional<std::string_view> ReadCounted(const SaslDialect::Front& front, size_t at) {
  return ReadUpTo(front, at, kMaxHandshakeTokenBytes);
}

Sasl::Sasl(Stream& below, const SaslDialect& dialect, const Address& server, const Ticket& ticket,
           Protection least)
    : below_(below),
      dialect_(dialect),
      server_(server),
      context_(server, ticket, SecurityContext::Mechanism::kKerberos),
      least_(least),
      outgoing_(dialect.opening),
      incoming_(kFirstBufferBytes) {
  Queue(dialect_.token_mark, context_.Step(""));
}

bool Sasl::Handshake() {
  while (Flush()) {
    if (protection_ && !dialect_.answers_last_token) return true;
    const std::optional<std::string> token(
        dialect_.read_token(server_, [&](size_t count) { return Front(count); }));
    if (!token) break;
    incoming_.Clear();
    if (protection_) return true;
    if (context_.is_established()) {
      Queue(dialect_.last_token_mark, ChooseProtection(*token));
    } else {
      Queue(dialect_.token_mark, context_.Step(*token));
    }
  }
  return false;
}

// The weakest that will do is the fastest.
std::string Sasl::ChooseProtection(std::string_view token) {
  const std::string bytes = context_.Unwrap(token, false);
  if (bytes.size() != sizeof(uint32_t)) throw MalformedReply("does not offer any protection");
  const auto offer = ReadBigEndian<uint32_t>(bytes);
  const char* strongest = "none";
  for (const Protection level :
       {Protection::kAuthentication, Protection::kIntegrity, Protection::kPrivacy}) {
    if ((offer & BitOf(level)) == 0) continue;
    strongest = NameOf(level);
    if (level < least_) continue;
    protection_ = level;
    const bool wraps = level != Protection::kAuthentication;
    most_bytes_a_token_ =
        wraps ? std::max<size_t>(offer & kBufferSizeMask, 8 * kWrappingBytes) - kWrappingBytes
              : kFirstBufferBytes;
    return context_.Wrap(BigEndian<uint32_t>(BitOf(level) | (wraps ? kBufferSizeMask : 0)), false);
  }
  throw SecurityFailure(
      fmt::format("HBase server {} offers too weak a protection", server_.ToString()),
      fmt::format("Its strongest is '{}', and '{}' was asked for.", strongest, NameOf(least_)),
      R"(Have an operator raise hbase.rpc.protection or hbase.thrift.security.qop, or lower the server option "protection".)");
}

bool Sasl::FramesData() const {
  return dialect_.frames_unprotected_data || protection_ != Protection::kAuthentication;
}

size_t Sasl::Send(std::string_view bytes) {
  if (!FramesData()) return below_.Send(bytes);
  size_t sent = 0;
  while (Flush()) {
    sent += std::exchange(bytes_in_outgoing_, 0);
    if (sent == bytes.size()) break;
    const std::string_view part = bytes.substr(sent, most_bytes_a_token_);
    if (protection_ == Protection::kAuthentication) {
      Queue("", part);
    } else {
      Queue("", context_.Wrap(part, protection_ == Protection::kPrivacy));
    }
    bytes_in_outgoing_ = part.size();
  }
  return sent;
}

size_t Sasl::Receive(std::span<char> buffer) {
  if (!FramesData()) return below_.Receive(buffer);
  while (unwrapped_.empty()) {
    const auto token = ReadUpTo([&](size_t count) { return Front(count); }, 0, kMaxDataTokenBytes);
    if (!token) return 0;
    unwrapped_ = protection_ == Protection::kAuthentication
                     ? std::string(*token)
                     : context_.Unwrap(*token, protection_ == Protection::kPrivacy);
    incoming_.Clear();
  }
  const size_t count = unwrapped_.copy(buffer.data(), buffer.size(), delivered_);
  delivered_ += count;
  if (delivered_ == unwrapped_.size()) {
    std::string().swap(unwrapped_);
    delivered_ = 0;
  }
  return count;
}

void Sasl::Queue(std::string_view mark, std::string_view token) {
  outgoing_ += mark;
  AppendBigEndian(outgoing_, static_cast<uint32_t>(token.size()));
  outgoing_ += token;
}

bool Sasl::Flush() {
  while (!outgoing_.empty()) {
    const size_t count = below_.Send(outgoing_);
    if (count == 0) return false;
    outgoing_.erase(0, count);
  }
  return true;
}

std::optional<std::string_view> Sasl::Front(size_t count) {
  if (!incoming_.Fill(below_, count)) return std::nullopt;
  return incoming_.bytes().substr(0, count);
}

}  // namespace hbase_fdw::net
