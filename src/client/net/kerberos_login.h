// One user's Kerberos tickets. They live only in this object, and are renewed before they expire.
#pragma once

#include <chrono>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "client/call_error.h"
#include "client/cluster_options.h"
#include "client/net/errand.h"

namespace hbase_fdw::net {

struct Ticket {
  std::string bytes;  // as the library marshals it, with its session key
  std::chrono::system_clock::time_point renewal;

  [[nodiscard]] bool IsFresh() const { return std::chrono::system_clock::now() < renewal; }
};

class KerberosLogin {
 public:
  // Null unless there is a fresh one.
  [[nodiscard]] const Ticket* Find(const std::string& service) const;

  // Asks the KDC. Null while another errand logs in, since refusals can lock an account. Throws if
  // a login has just been refused.
  std::shared_ptr<Errand> StartFetch(const KerberosOptions& options, const std::string& service);
  // Takes the errand's result, or throws its failure.
  const Ticket& Keep(const std::string& service, std::string_view fetched);
  // One was refused, perhaps since a key has changed.
  void ForgetTickets();

 private:
  [[nodiscard]] std::string Fetch(const KerberosOptions& options, const std::string& service) const;

  Ticket granting_;  // only from a keytab; the process's cache is read anew each time
  std::map<std::string, Ticket> tickets_;
  std::weak_ptr<Errand> logging_in_;
  std::optional<CallError> refusal_;
  std::chrono::steady_clock::time_point refused_until_;
};

// Each principal with each of a server's names, in lower case, for _HOST. None comes twice.
std::vector<std::string> ServicesFor(const std::vector<std::string>& principals,
                                     const std::vector<std::string>& hosts);

}  // namespace hbase_fdw::net
