// A GSSAPI context with one server. It has only that server's ticket, so it never calls the KDC.
#pragma once

#include <gssapi/gssapi.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "client/address.h"
#include "client/call_error.h"
#include "client/net/kerberos_login.h"
#include "client/net/krb5.h"

namespace hbase_fdw::net {

class SecurityContext {
 public:
  enum class Mechanism : uint8_t { kKerberos, kSpnego };

  SecurityContext(Address server, const Ticket& ticket, Mechanism mechanism);
  SecurityContext(const SecurityContext&) = delete;
  SecurityContext& operator=(const SecurityContext&) = delete;
  ~SecurityContext();

  // Answers the server's token. The first step takes none.
  std::string Step(std::string_view token);
  // Then the server has proved who it is, too.
  [[nodiscard]] bool is_established() const { return is_established_; }

  std::string Wrap(std::string_view bytes, bool encrypts);
  std::string Unwrap(std::string_view token, bool must_be_encrypted);

 private:
  void Acquire();
  void Check(OM_uint32 major, OM_uint32 minor) const;

  Address server_;
  Ticket ticket_;
  gss_OID mechanism_;
  std::optional<Krb5> krb5_;
  Krb5::Owner<krb5_ccache> cache_;
  gss_name_t target_ = GSS_C_NO_NAME;
  gss_cred_id_t credentials_ = GSS_C_NO_CREDENTIAL;
  gss_ctx_id_t context_ = GSS_C_NO_CONTEXT;
  bool is_established_ = false;
};

// `cause` is a sentence without its full stop.
CallError NotAuthenticated(const Address& server, std::string_view cause);
CallError WantsKerberos(const Address& server);

}  // namespace hbase_fdw::net
