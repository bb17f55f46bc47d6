#include "client/rpc/sasl_dialect.h"

#include <fmt/format.h>

#include <cstdint>

#include "client/bytes.h"

namespace hbase_fdw::rpc {
namespace {

constexpr size_t kWordBytes = sizeof(int32_t);
constexpr int32_t kFailed = 1;
constexpr int32_t kSwitchToSimple = -88;  // in the place of a length

// A status, and then a token, or the class and the message of an exception.
std::optional<std::string_view> ReadToken(const Address& server,
                                          const net::SaslDialect::Front& front) {
  const std::optional<std::string_view> words = front(2 * kWordBytes);
  if (!words) return std::nullopt;
  const auto status = ReadBigEndian<int32_t>(*words);
  if (status != 0 && status != kFailed) throw MalformedReply("to a Kerberos token is not HBase's");
  if (ReadBigEndian<int32_t>(words->substr(kWordBytes)) == kSwitchToSimple) {
    throw SecurityFailure(fmt::format("HBase server {} does not use Kerberos", server.ToString()),
                          "It offers only simple authentication.",
                          R"(If that is expected, drop the server option "auth".)");
  }
  const std::optional<std::string_view> first = net::ReadCounted(front, kWordBytes);
  if (!first || status != kFailed) return first;
  const auto message = net::ReadCounted(front, (2 * kWordBytes) + first->size());
  if (message) throw net::NotAuthenticated(server, fmt::format("It says: {}", *message));
  return std::nullopt;
}

}  // namespace

const net::SaslDialect kSaslDialect = {
    .opening = {"HBas\x00\x51", 6},  // version 0, and Kerberos
    .token_mark = "",
    .last_token_mark = "",
    .read_token = ReadToken,
    .answers_last_token = false,
    .frames_unprotected_data = false,
};

}  // namespace hbase_fdw::rpc
