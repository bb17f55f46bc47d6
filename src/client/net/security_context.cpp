#include "client/net/security_context.h"

#include <fmt/format.h>
#include <gssapi/gssapi_ext.h>
#include <gssapi/gssapi_krb5.h>

#include <array>
#include <utility>

#include "client/bytes.h"

namespace hbase_fdw::net {
namespace {

gss_OID_desc spnego = {6, const_cast<char*>("\x2b\x06\x01\x05\x05\x02")};

gss_buffer_desc View(std::string_view bytes) {
  return {bytes.size(), const_cast<char*>(bytes.data())};
}

struct Output : gss_buffer_desc {
  Output() : gss_buffer_desc{0, nullptr} {}
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;
  ~Output() {
    OM_uint32 minor = 0;
    gss_release_buffer(&minor, this);
  }

  [[nodiscard]] std::string Copy() const {
    return std::string(std::string_view(static_cast<const char*>(value), length));
  }
};

std::string GssMessage(OM_uint32 status, int kind) {
  OM_uint32 minor = 0;
  OM_uint32 next = 0;
  Output text;
  gss_display_status(&minor, status, kind, GSS_C_NO_OID, &next, &text);
  return text.Copy();
}

}  // namespace

CallError NotAuthenticated(const Address& server, std::string_view cause) {
  return SecurityFailure(
      fmt::format("Kerberos authentication with HBase server {} failed", server.ToString()),
      PrintableText(cause) + ".",
      R"(Check the server options "service_principal" and "master_principal", and the clocks. )"
      "That server's log has more.");
}

CallError WantsKerberos(const Address& server) {
  return SecurityFailure(
      fmt::format("HBase server {} requires Kerberos", server.ToString()),
      "It refused simple authentication.",
      R"(Set the server option "auth" to 'kerberos', and name a "keytab" in a user mapping.)");
}

SecurityContext::SecurityContext(Address server, const Ticket& ticket, Mechanism mechanism)
    : server_(std::move(server)),
      ticket_(ticket),
      mechanism_(mechanism == Mechanism::kSpnego ? &spnego : gss_mech_krb5) {}

SecurityContext::~SecurityContext() {
  OM_uint32 minor = 0;
  gss_delete_sec_context(&minor, &context_, GSS_C_NO_BUFFER);
  gss_release_cred(&minor, &credentials_);
  gss_release_name(&minor, &target_);
}

void SecurityContext::Acquire() try {
  const Krb5& krb5 = krb5_.emplace();
  const auto ticket = krb5.Unmarshal(ticket_.bytes);
  cache_ = krb5.CacheOf(*ticket);
  const auto service = krb5.Make(krb5_free_unparsed_name, krb5_unparse_name, ticket->server);
  const auto cache_name = krb5.Make(krb5_free_string, krb5_cc_get_full_name, cache_.get());

  OM_uint32 minor = 0;
  gss_buffer_desc name = View(service.get());
  OM_uint32 major = gss_import_name(&minor, &name, GSS_KRB5_NT_PRINCIPAL_NAME, &target_);
  Check(major, minor);
  // Near a ticket's end, the library would otherwise wait for the KDC, with the process's own keys.
  std::array<gss_key_value_element_desc, 2> sources = {
      {{"ccache", cache_name.get()}, {"client_keytab", "MEMORY:hbase_fdw_empty"}}};
  const gss_key_value_set_desc store = {sources.size(), sources.data()};
  gss_OID_set_desc mechanisms = {1, mechanism_};
  major = gss_acquire_cred_from(&minor, GSS_C_NO_NAME, GSS_C_INDEFINITE, &mechanisms,
                                GSS_C_INITIATE, &store, &credentials_, nullptr, nullptr);
  Check(major, minor);
  if (mechanism_ != &spnego) return;
  mechanisms.elements = gss_mech_krb5;
  major = gss_set_neg_mechs(&minor, credentials_, &mechanisms);
  Check(major, minor);
} catch (const Krb5Failure& failure) {
  throw NotAuthenticated(server_, failure.what());
}

std::string SecurityContext::Step(std::string_view token) {
  constexpr OM_uint32 kWanted = GSS_C_MUTUAL_FLAG | GSS_C_REPLAY_FLAG | GSS_C_SEQUENCE_FLAG |
                                GSS_C_INTEG_FLAG | GSS_C_CONF_FLAG;
  if (!krb5_) Acquire();
  OM_uint32 minor = 0;
  OM_uint32 flags = 0;
  gss_buffer_desc input = View(token);
  Output output;
  const OM_uint32 major =
      gss_init_sec_context(&minor, credentials_, &context_, target_, mechanism_, kWanted, 0,
                           GSS_C_NO_CHANNEL_BINDINGS, &input, nullptr, &output, &flags, nullptr);
  if (major == GSS_S_CONTINUE_NEEDED) return output.Copy();
  Check(major, minor);
  if ((flags & GSS_C_MUTUAL_FLAG) == 0)
    throw NotAuthenticated(server_, "It did not prove who it is");
  is_established_ = true;
  return output.Copy();
}

std::string SecurityContext::Wrap(std::string_view bytes, bool encrypts) {
  OM_uint32 minor = 0;
  gss_buffer_desc input = View(bytes);
  Output output;
  const OM_uint32 major =
      gss_wrap(&minor, context_, encrypts ? 1 : 0, GSS_C_QOP_DEFAULT, &input, nullptr, &output);
  Check(major, minor);
  return output.Copy();
}

std::string SecurityContext::Unwrap(std::string_view token, bool must_be_encrypted) {
  OM_uint32 minor = 0;
  int is_encrypted = 0;
  gss_buffer_desc input = View(token);
  Output output;
  const OM_uint32 major = gss_unwrap(&minor, context_, &input, &output, &is_encrypted, nullptr);
  Check(major, minor);
  if (must_be_encrypted && is_encrypted == 0)
    throw NotAuthenticated(server_, "A reply was not encrypted");
  return output.Copy();
}

// A token that is repeated or out of order gives only a supplementary status, which counts too.
void SecurityContext::Check(OM_uint32 major, OM_uint32 minor) const {
  if (major == GSS_S_COMPLETE) return;
  throw NotAuthenticated(
      server_, minor != 0 ? GssMessage(minor, GSS_C_MECH_CODE) : GssMessage(major, GSS_C_GSS_CODE));
}

}  // namespace hbase_fdw::net
