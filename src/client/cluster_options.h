// How to reach a cluster, as whom, and how long to wait for it.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "client/address.h"

namespace hbase_fdw {

inline constexpr const char* kDefaultUser = "hbase_fdw";

struct ThriftOptions {
  enum class Framing : uint8_t { kBuffered, kFramed, kHttp };

  Framing framing = Framing::kBuffered;
  bool is_compact = false;

  bool operator==(const ThriftOptions&) const = default;
};

// From the weakest on.
enum class Protection : uint8_t { kAuthentication, kIntegrity, kPrivacy };

inline const char* NameOf(Protection protection) {
  if (protection == Protection::kAuthentication) return "authentication";
  return protection == Protection::kIntegrity ? "integrity" : "privacy";
}

struct KerberosOptions {
  // In both, _HOST stands for the server's name.
  std::string service_principal;
  std::string master_principal;
  Protection least_protection = Protection::kAuthentication;
  // Without a keytab, the tickets are the process's own.
  std::optional<std::string> principal;
  std::optional<std::string> keytab;

  bool operator==(const KerberosOptions&) const = default;
};

struct TlsOptions {
  // From the weakest on.
  enum class Mode : uint8_t { kDisable, kPrefer, kRequire, kVerifyAuthority, kVerifyName };

  Mode mode = Mode::kDisable;
  std::optional<std::string> authorities;  // by default the system's
  std::optional<std::string> certificate;
  std::optional<std::string> key;  // by default in the certificate's file

  bool operator==(const TlsOptions&) const = default;
};

struct ClusterOptions {
  // One of these two is empty.
  std::vector<Address> hosts;
  std::vector<Address> zookeeper;
  std::string znode = "/hbase";
  std::optional<ThriftOptions> thrift;  // then the hosts are gateways

  std::optional<std::string> user;
  std::vector<std::string> authorizations;  // if empty, HBase picks the user's labels
  std::optional<KerberosOptions> kerberos;
  TlsOptions tls;

  std::chrono::milliseconds connect_timeout = std::chrono::seconds(5);
  std::chrono::milliseconds call_timeout = std::chrono::seconds(60);
  // How long to go on after a failure without any progress.
  // By default HBase takes 90 s to notice a dead machine, and may block writes for as long.
  std::chrono::milliseconds retry_timeout = std::chrono::minutes(3);

  // For people to read.
  [[nodiscard]] std::string Identity() const {
    if (user) return *user;
    if (!kerberos) return thrift ? "(the gateway's own)" : kDefaultUser;
    return kerberos->principal.value_or(kerberos->keytab ? "(the keytab's first)"
                                                         : "(the process's own)");
  }

  bool operator==(const ClusterOptions&) const = default;
};

}  // namespace hbase_fdw
