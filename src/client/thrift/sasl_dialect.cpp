#include "client/thrift/sasl_dialect.h"

#include <fmt/format.h>

namespace hbase_fdw::thrift {
namespace {

// A message of the handshake is one of these, a length, and a token or the text of a refusal.
enum SaslStatus : char { kGoOn = 2, kRefused = 3, kError = 4, kComplete = 5 };

std::optional<std::string_view> ReadToken(const Address& gateway,
                                          const net::SaslDialect::Front& front) {
  const std::optional<std::string_view> first = front(1);
  if (!first) return std::nullopt;
  const char status = first->front();
  if (status < kGoOn || status > kComplete)
    throw MalformedReply("to a Kerberos token is not Thrift's");
  const std::optional<std::string_view> token = net::ReadCounted(front, 1);
  if (token && (status == kRefused || status == kError)) {
    throw net::NotAuthenticated(gateway, fmt::format("It says: {}", *token));
  }
  return token;
}

}  // namespace

const net::SaslDialect kSaslDialect = {
    .opening = {"\x01\0\0\0\x06GSSAPI", 11},
    .token_mark = "\x02",
    .last_token_mark = "\x05",
    .read_token = ReadToken,
    .answers_last_token = true,
    .frames_unprotected_data = true,
};

}  // namespace hbase_fdw::thrift
