#include "client/net/kerberos_login.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>

#include "client/bytes.h"
#include "client/call_error.h"
#include "client/net/krb5.h"

namespace hbase_fdw::net {
namespace {

using Clock = std::chrono::system_clock;

// Long enough for all the connections of one attempt.
constexpr std::chrono::milliseconds kMemoryOfRefusal(200);

// The first byte of what is fetched. A failure's text follows, or else the length of the granting
// ticket, that ticket, and the service's.
enum Outcome : char { kFetched = 'f', kNoLogin = 'l', kNoTicket = 't', kNoKdc = 'k' };

Krb5::Owner<krb5_principal> Parse(const Krb5& krb5, const std::string& name) {
  return krb5.Make(krb5_free_principal, krb5_parse_name, name.c_str());
}

// Without a realm, it is in that of its host, or wherever the KDC refers to.
Krb5::Owner<krb5_principal> ParseService(const Krb5& krb5, const std::string& name) {
  auto service = Parse(krb5, name);
  if (name.find('@') != std::string::npos || service->length != 2) return service;
  service->type = KRB5_NT_SRV_HST;
  const std::string host(service->data[1].data, service->data[1].length);
  char** realms = nullptr;  // The process is about to end, so it is not freed.
  krb5.Run(krb5_get_host_realm, host.c_str(), &realms);
  if (*realms[0] != '\0') krb5.Run(krb5_set_principal_realm, service.get(), realms[0]);
  return service;
}

Krb5::Owner<krb5_principal> FirstIn(const Krb5& krb5, krb5_keytab keytab) {
  krb5_kt_cursor cursor = nullptr;
  krb5_keytab_entry entry{};  // The process is about to end, so it is not freed.
  krb5.Run(krb5_kt_start_seq_get, keytab, &cursor);
  krb5.Run(krb5_kt_next_entry, keytab, &entry, &cursor);
  krb5.Run(krb5_kt_end_seq_get, keytab, &cursor);
  return krb5.Make(krb5_free_principal, krb5_copy_principal, entry.principal);
}

std::string LogIn(const Krb5& krb5, const std::string& file,
                  const std::optional<std::string>& name) {
  const auto keytab = krb5.Make(krb5_kt_close, krb5_kt_resolve, ("FILE:" + file).c_str());
  const auto client = name ? Parse(krb5, *name) : FirstIn(krb5, keytab.get());
  krb5_creds granting{};
  krb5.Run(krb5_get_init_creds_keytab, &granting, client.get(), keytab.get(), 0, nullptr, nullptr);
  return krb5.Marshal(granting);
}

Krb5::Owner<krb5_ccache> CacheOfProcess(const Krb5& krb5, const std::optional<std::string>& name) {
  return name ? krb5.Make(krb5_cc_close, krb5_cc_cache_match, Parse(krb5, *name).get())
              : krb5.Make(krb5_cc_close, krb5_cc_default);
}

Ticket TicketOf(std::string_view bytes) {
  const Krb5 krb5;
  const auto end = Clock::from_time_t(static_cast<uint32_t>(krb5.Unmarshal(bytes)->times.endtime));
  return {std::string(bytes), end - (end - Clock::now()) / 5};
}

CallError Failure(char outcome, const std::string& service, std::string_view cause) {
  const std::string detail = PrintableText(cause) + ".";
  if (outcome == kNoLogin) {
    return SecurityFailure("could not log in to Kerberos", detail,
                           R"(Check the user mapping's options "keytab" and "principal". The )"
                           "account that runs PostgreSQL must be able to read the file.");
  }
  const std::string message =
      fmt::format(R"(could not get a Kerberos ticket for "{}")", Printable(service));
  if (outcome == kNoTicket) {
    return SecurityFailure(
        message, detail,
        R"(Check the server options "service_principal" and "master_principal". )"
        "_HOST is the name by which the server is addressed.");
  }
  return {Remedy::kWaitForCluster,
          SecurityFailure(message, detail,
                          "Check that the KDC is up, and is named in this machine's krb5.conf.")};
}

}  // namespace

const Ticket* KerberosLogin::Find(const std::string& service) const {
  const auto found = tickets_.find(service);
  return found != tickets_.end() && found->second.IsFresh() ? &found->second : nullptr;
}

std::shared_ptr<Errand> KerberosLogin::StartFetch(const KerberosOptions& options,
                                                  const std::string& service) {
  if (refusal_ && std::chrono::steady_clock::now() < refused_until_) throw CallError(*refusal_);
  if (!logging_in_.expired()) return nullptr;
  auto errand = std::make_shared<Errand>([&] { return Fetch(options, service); });
  if (options.keytab && !granting_.IsFresh()) logging_in_ = errand;
  return errand;
}

std::string KerberosLogin::Fetch(const KerberosOptions& options, const std::string& service) const {
  Outcome failure = kNoLogin;
  try {
    const Krb5 krb5;
    std::string granting = granting_.IsFresh() ? granting_.bytes : "";
    const bool logs_in = options.keytab && granting.empty();
    if (logs_in) granting = LogIn(krb5, *options.keytab, options.principal);
    const auto cache = options.keytab ? krb5.CacheOf(*krb5.Unmarshal(granting))
                                      : CacheOfProcess(krb5, options.principal);
    const auto client = krb5.Make(krb5_free_principal, krb5_cc_get_principal, cache.get());
    failure = kNoTicket;
    const auto server = ParseService(krb5, service);
    krb5_creds wanted{};
    wanted.client = client.get();
    wanted.server = server.get();
    const auto ticket =
        krb5.Make(krb5_free_creds, krb5_get_credentials, KRB5_GC_NO_STORE, cache.get(), &wanted);
    std::string result(1, kFetched);
    if (!logs_in) granting.clear();
    AppendBigEndian(result, static_cast<uint32_t>(granting.size()));
    return result + granting + krb5.Marshal(*ticket);
  } catch (const Krb5Failure& error) {
    if (error.code == KRB5KRB_AP_ERR_TKT_EXPIRED) failure = kNoLogin;
    if (error.code == KRB5_KDC_UNREACH || error.code == KRB5_REALM_CANT_RESOLVE) failure = kNoKdc;
    return static_cast<char>(failure) + std::string(error.what());
  }
}

const Ticket& KerberosLogin::Keep(const std::string& service, std::string_view fetched) try {
  if (fetched.size() <= sizeof(uint32_t))
    throw Failure(kNoKdc, service, "The process that asked for it died");
  if (fetched.front() == kNoLogin) {
    refusal_ = Failure(kNoLogin, service, fetched.substr(1));
    refused_until_ = std::chrono::steady_clock::now() + kMemoryOfRefusal;
  }
  if (fetched.front() != kFetched) throw Failure(fetched.front(), service, fetched.substr(1));
  const std::string_view tickets = fetched.substr(1 + sizeof(uint32_t));
  const std::string_view granting = tickets.substr(0, ReadBigEndian<uint32_t>(fetched.substr(1)));
  if (!granting.empty()) granting_ = TicketOf(granting);
  return tickets_[service] = TicketOf(tickets.substr(granting.size()));
} catch (const Krb5Failure& error) {
  throw Failure(kNoKdc, service, error.what());
}

void KerberosLogin::ForgetTickets() {
  granting_ = {};
  tickets_.clear();
}

std::vector<std::string> ServicesFor(const std::vector<std::string>& principals,
                                     const std::vector<std::string>& hosts) {
  constexpr std::string_view kHost = "_HOST";
  std::vector<std::string> services;
  for (const std::string& host : hosts) {
    for (std::string service : principals) {
      if (const size_t at = service.find(kHost); at != std::string::npos)
        service.replace(at, kHost.size(), AsciiLower(host));
      if (std::ranges::count(services, service) == 0) services.push_back(std::move(service));
    }
  }
  return services;
}

}  // namespace hbase_fdw::net
