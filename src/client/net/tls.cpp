#include "client/net/tls.h"

#include <fmt/format.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include <cerrno>
#include <new>
#include <system_error>
#include <utility>

#include "client/net/connection_errors.h"

namespace hbase_fdw::net {
namespace {

using Mode = TlsOptions::Mode;

// PostgreSQL shares the queue of errors, so it is always left empty.
unsigned long TakeError() {
  const unsigned long error = ERR_get_error();
  ERR_clear_error();
  return error;
}

std::string OpenSslMessage(unsigned long error) {
  if (ERR_GET_LIB(error) == ERR_LIB_SYS)
    return std::generic_category().message(ERR_GET_REASON(error));
  const char* reason = ERR_reason_error_string(error);
  return reason != nullptr ? fmt::format("OpenSSL says: {}", reason)
                           : "The server closed the connection";
}

void CheckLoaded(int result, const char* option) {
  if (result == 1) return;
  throw SecurityFailure(fmt::format(R"(could not load the file that option "{}" names)", option),
                        OpenSslMessage(TakeError()) + ".",
                        "It must be in PEM format, without a passphrase, and readable by the "
                        "account that runs PostgreSQL.");
}

SSL* NewSession(const TlsOptions& options) {
  ERR_clear_error();
  const std::unique_ptr<SSL_CTX, void (*)(SSL_CTX*)> owner(SSL_CTX_new(TLS_client_method()),
                                                           SSL_CTX_free);
  SSL_CTX* context = owner.get();
  if (context == nullptr) throw std::bad_alloc();
  SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
  SSL_CTX_set_options(context, SSL_OP_NO_RENEGOTIATION);
  SSL_CTX_set_mode(context, SSL_MODE_ENABLE_PARTIAL_WRITE | SSL_MODE_ACCEPT_MOVING_WRITE_BUFFER);
  // By default, OpenSSL would ask for a passphrase at the terminal.
  SSL_CTX_set_default_passwd_cb(context, [](char*, int, int, void*) { return 0; });
  if (options.mode >= Mode::kVerifyAuthority || options.authorities) {
    SSL_CTX_set_verify(context, SSL_VERIFY_PEER, nullptr);
    CheckLoaded(options.authorities
                    ? SSL_CTX_load_verify_locations(context, options.authorities->c_str(), nullptr)
                    : SSL_CTX_set_default_verify_paths(context),
                "sslrootcert");
  }
  if (options.certificate) {
    const std::string key = options.key.value_or(*options.certificate);
    CheckLoaded(SSL_CTX_use_certificate_chain_file(context, options.certificate->c_str()),
                "sslcert");
    CheckLoaded(SSL_CTX_use_PrivateKey_file(context, key.c_str(), SSL_FILETYPE_PEM), "sslkey");
    CheckLoaded(SSL_CTX_check_private_key(context), "sslkey");
  }
  SSL* session = SSL_new(context);
  if (session == nullptr) throw std::bad_alloc();
  return session;
}

}  // namespace

Tls::Tls(const TlsOptions& options, Address server, const Socket& socket)
    : server_(std::move(server)), session_(NewSession(options), SSL_free) {
  SSL* session = session_.get();
  const char* host = server_.host.c_str();
  ASN1_OCTET_STRING* number = a2i_IPADDRESS(host);
  const bool is_name = number == nullptr;
  ASN1_OCTET_STRING_free(number);
  SSL_set_hostflags(session, X509_CHECK_FLAG_NO_PARTIAL_WILDCARDS);
  const bool is_set_up = SSL_set_fd(session, socket.descriptor()) == 1 &&
                         (!is_name || SSL_set_tlsext_host_name(session, host) == 1) &&
                         (options.mode != Mode::kVerifyName || SSL_set1_host(session, host) == 1);
  if (!is_set_up) throw CouldNotConnect(Remedy::kGiveUp, server_, OpenSslMessage(TakeError()));
}

Tls::Progress Tls::Handshake() {
  ERR_clear_error();
  const int outcome = SSL_get_error(session_.get(), SSL_connect(session_.get()));
  if (outcome == SSL_ERROR_NONE) return Progress::kDone;
  if (outcome == SSL_ERROR_WANT_READ) return Progress::kWantsToReceive;
  if (outcome == SSL_ERROR_WANT_WRITE) return Progress::kWantsToSend;
  const unsigned long error = TakeError();
  ThrowIfRefused(error);
  if (SSL_get0_peer_certificate(session_.get()) == nullptr) return Progress::kNotSpoken;
  throw CouldNotConnect(
      Remedy::kTryAFewTimes, server_,
      R"(It broke off the TLS handshake, and may want an "sslcert" that it trusts)");
}

size_t Tls::Send(std::string_view bytes) {
  ERR_clear_error();
  size_t count = 0;
  const int result = SSL_write_ex(session_.get(), bytes.data(), bytes.size(), &count);
  return BytesMoved(result, count);
}

size_t Tls::Receive(std::span<char> buffer) {
  ERR_clear_error();
  size_t count = 0;
  const int result = SSL_read_ex(session_.get(), buffer.data(), buffer.size(), &count);
  return BytesMoved(result, count);
}

size_t Tls::BytesMoved(int result, size_t count) {
  const int outcome = SSL_get_error(session_.get(), result);
  if (outcome == SSL_ERROR_NONE) return count;
  if (outcome == SSL_ERROR_WANT_READ || outcome == SSL_ERROR_WANT_WRITE) return 0;
  const unsigned long error = TakeError();
  ThrowIfRefused(error);  // Under TLS 1.3, that comes after the handshake.
  throw ConnectionLost(server_, OpenSslMessage(error));
}

void Tls::ThrowIfRefused(unsigned long error) const {
  if (ERR_GET_LIB(error) != ERR_LIB_SSL) return;
  if (ERR_GET_REASON(error) == SSL_R_CERTIFICATE_VERIFY_FAILED) {
    throw SecurityFailure(
        fmt::format("the certificate of HBase server {} is not accepted", server_.ToString()),
        fmt::format("OpenSSL says: {}.",
                    X509_verify_cert_error_string(SSL_get_verify_result(session_.get()))),
        R"(It must be valid now, and come from an authority in the server option "sslrootcert". )"
        R"(Under "sslmode" 'verify-full' it must also have the server's name.)");
  }
  if (ERR_GET_REASON(error) >= SSL_AD_REASON_OFFSET) {
    throw SecurityFailure(
        fmt::format("HBase server {} refused the TLS connection", server_.ToString()),
        OpenSslMessage(error) + ".",
        R"(If it wants a certificate, name one that it trusts in the user mapping's options "sslcert" and "sslkey".)");
  }
}

}  // namespace hbase_fdw::net
