// A POST, with SPNEGO (RFC 4559) under Kerberos.

// Beast 1.74 asserts, wrongly, that an empty chunked body does not arrive in pieces.
#define BOOST_DISABLE_ASSERTS

#include <fmt/format.h>
#include <openssl/evp.h>

#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>

#include "client/bytes.h"
#include "client/net/connection_errors.h"
#include "client/net/security_context.h"
#include "client/thrift/envelope.h"
#include "client/thrift/messages.h"

namespace hbase_fdw::thrift {
namespace {

namespace http = boost::beast::http;

constexpr uint32_t kMaxHeaderBytes = 1U << 16U;
constexpr std::string_view kNegotiate = "Negotiate ";

// `convert` is one of OpenSSL's two functions for base64.
std::string Converted(decltype(&EVP_EncodeBlock) convert, std::string_view bytes) {
  std::string result((2 * bytes.size()) + 4, '\0');
  const int size =
      convert(reinterpret_cast<unsigned char*>(result.data()),
              reinterpret_cast<const unsigned char*>(bytes.data()), static_cast<int>(bytes.size()));
  result.resize(std::max(size, 0));
  return result;
}

std::string FromBase64(std::string_view text) {
  std::string bytes = Converted(EVP_DecodeBlock, text);
  // OpenSSL decodes the padding too.
  for (; text.ends_with('=') && !bytes.empty(); text.remove_suffix(1)) bytes.pop_back();
  return bytes;
}

// It grows with what arrives, where Beast's own would reserve all that Content-Length claims.
struct GrowingBody : http::string_body {
  struct reader : http::string_body::reader {
    using http::string_body::reader::reader;
    static void init(const boost::optional<uint64_t>& /*length*/, boost::beast::error_code& fault) {
      fault = {};
    }
  };
};

class HttpEnvelope final : public Envelope {
 public:
  HttpEnvelope(const ClusterOptions& options, const Address& gateway, const net::Ticket& ticket)
      : user_(options.user), gateway_(gateway) {
    if (options.kerberos)
      context_.emplace(gateway, ticket, net::SecurityContext::Mechanism::kSpnego);
    parser_.eager(true);
    parser_.header_limit(kMaxHeaderBytes);
    parser_.body_limit(kMaxMessageBytes);
  }

  std::string Wrap(std::string message) override {
    std::string head = fmt::format(
        "POST / HTTP/1.1\r\nHost: {}\r\nContent-Type: application/x-thrift\r\nContent-Length: "
        "{}\r\n",
        gateway_.ToString(), message.size());
    if (user_) head += fmt::format("doAs: {}\r\n", *user_);
    if (context_)
      head += fmt::format("Authorization: {}{}\r\n", kNegotiate,
                          Converted(EVP_EncodeBlock, context_->Step("")));
    return std::move(message.insert(0, head + "\r\n"));
  }

  std::optional<std::string> Unwrap(std::string_view more) override {
    unparsed_ += more;
    boost::beast::error_code fault;
    while (!fault && !unparsed_.empty() && !parser_.is_done()) {
      unparsed_.erase(0, parser_.put(boost::asio::buffer(unparsed_), fault));
    }
    if (fault && fault != http::error::need_more) throw MalformedReply("is not HTTP");
    if (parser_.is_header_done()) CheckStatus();
    if (parser_.need_eof()) throw net::ConnectionLost(gateway_, kNoKeepAlive);
    if (!parser_.is_done()) {
      // Beast has no limit for the line before a chunk, or the fields after the last.
      if (unparsed_.size() > kMaxHeaderBytes) throw MalformedReply("has too long a header");
      return std::nullopt;
    }
    if (context_) AuthenticateGateway();
    return std::move(parser_.get().body());
  }

  [[nodiscard]] bool ends_connection() const override { return !parser_.keep_alive(); }

 private:
  void CheckStatus() const {
    const unsigned status = parser_.get().result_int();
    if (status == 200) return;
    const std::string answer = fmt::format("It answered with HTTP status {}", status);
    if (status == 401) {
      throw(context_ ? net::NotAuthenticated(gateway_, answer) : net::WantsKerberos(gateway_))
          .WithNoEffect();
    }
    if (status == 500 && user_) {
      throw SecurityFailure(
          fmt::format(R"(HBase server {} refused to act as user "{}")", gateway_.ToString(),
                      Printable(*user_)),
          answer + ".",
          R"(The user mapping's option "user" needs hbase.thrift.support.proxyuser on the gateway, and a caller that is one of Hadoop's proxy users.)");
    }
    // A balancer may stand between.
    throw CallError(status >= 502 ? Remedy::kRelocate : Remedy::kTryAFewTimes,
                    Error(sqlstate::kConnectionFailure,
                          fmt::format("HBase server {} refused a request", gateway_.ToString()),
                          answer + ".", "The gateway's log has more."));
  }

  void AuthenticateGateway() {
    const auto header = parser_.get()[http::field::www_authenticate];
    const std::string_view answer(header.data(), header.size());
    if (answer.starts_with(kNegotiate))
      context_->Step(FromBase64(answer.substr(kNegotiate.size())));
    if (context_->is_established()) return;
    throw SecurityFailure(fmt::format("HBase server {} does not use Kerberos", gateway_.ToString()),
                          "It answered without proving who it is.",
                          R"(If that is expected, drop the server option "auth".)");
  }

  std::optional<std::string> user_;
  Address gateway_;
  std::optional<net::SecurityContext> context_;
  http::response_parser<GrowingBody> parser_;
  std::string unparsed_;
};

}  // namespace

std::unique_ptr<Envelope> NewHttpEnvelope(const ClusterOptions& options, const Address& gateway,
                                          const net::Ticket& ticket) {
  return std::make_unique<HttpEnvelope>(options, gateway, ticket);
}

}  // namespace hbase_fdw::thrift
