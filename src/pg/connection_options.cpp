#include "pg/connection_options.h"

#include <fmt/format.h>

#include <algorithm>
#include <initializer_list>
#include <ranges>

#include "client/bytes.h"
#include "client/error.h"
#include "pg/server_encoding.h"

namespace hbase_fdw {
namespace {

using Framing = ThriftOptions::Framing;
using Mode = TlsOptions::Mode;

// An option that would be ignored may leave a user believing in a protection that is not there.
void RefuseIf(bool is_wrong, const Options& options, std::initializer_list<const char*> names,
              const char* hint) {
  for (const char* name : names) {
    if (!is_wrong || !options.Text(name)) continue;
    throw Error(sqlstate::kFdwInvalidAttributeValue,
                fmt::format(R"(option "{}" does not fit the other options)", name), "", hint);
  }
}

// In UTF-8. It may go into a header of HTTP, so it must be one line.
std::optional<std::string> Line(const Options& options, const char* name) {
  const std::optional<std::string> text = options.Name(name);
  if (!text) return std::nullopt;
  if (std::ranges::any_of(*text, [](unsigned char byte) { return byte < ' '; })) {
    RefuseOption(name, Printable(*text),
                 "Give it without line breaks or other control characters.");
  }
  return ToUtf8(*text);
}

std::vector<std::string> LabelsOf(const Options& mapping) {
  const std::optional<std::string> list = mapping.Name("authorizations");
  std::vector<std::string> labels;
  for (const std::string text = ToUtf8(list.value_or(""));
       const auto item : std::views::split(text, ',')) {
    labels.emplace_back(Trim(std::string_view(item.begin(), item.end())));
    if (labels.back().empty())
      RefuseOption("authorizations", list.value_or(""), "List labels, as in 'secret, sales'.");
  }
  return labels;
}

std::string ZnodeOf(const Options& server) {
  std::string path = Line(server, "zookeeper_znode").value_or(ClusterOptions().znode);
  if (path.size() > 1 && path.ends_with('/')) path.pop_back();
  if (!path.starts_with('/') || path.find("//") != std::string::npos) {
    RefuseOption("zookeeper_znode", Printable(path),
                 "Give a path from the root, such as '/hbase-secure'.");
  }
  return path;
}

std::optional<ThriftOptions> ThriftOf(const Options& server) {
  const bool is_thrift =
      server.Keyword<bool>("transport", {{"rpc", false}, {"thrift", true}}).value_or(false);
  ThriftOptions thrift;
  thrift.framing = server
                       .Keyword<Framing>("thrift_transport", {{"buffered", Framing::kBuffered},
                                                              {"framed", Framing::kFramed},
                                                              {"http", Framing::kHttp}})
                       .value_or(thrift.framing);
  thrift.is_compact =
      server.Keyword<bool>("thrift_protocol", {{"binary", false}, {"compact", true}})
          .value_or(false);
  RefuseIf(!is_thrift, server, {"thrift_transport", "thrift_protocol"},
           "Drop it, or set transport to 'thrift'.");
  RefuseIf(is_thrift, server, {"zookeeper", "master_principal"},
           "Drop it. Under transport 'thrift', only the gateways in hosts are called.");
  RefuseIf(thrift.is_compact && thrift.framing == Framing::kHttp, server, {"thrift_protocol"},
           "Drop it. Over HTTP a gateway's protocol is always binary.");
  return is_thrift ? std::optional(thrift) : std::nullopt;
}

TlsOptions TlsOf(const Options& server, const std::optional<ThriftOptions>& thrift) {
  TlsOptions tls;
  // As in libpq, 'allow' takes either kind of server. Here it tries TLS first, as 'prefer' does.
  tls.mode = server
                 .Keyword<Mode>("sslmode", {{"disable", Mode::kDisable},
                                            {"allow", Mode::kPrefer},
                                            {"prefer", Mode::kPrefer},
                                            {"require", Mode::kRequire},
                                            {"verify-ca", Mode::kVerifyAuthority},
                                            {"verify-full", Mode::kVerifyName}})
                 .value_or(tls.mode);
  tls.authorities = server.Name("sslrootcert");
  const bool uses_system = pg_strcasecmp(tls.authorities.value_or("system").c_str(), "system") == 0;
  // Anyone can get a certificate from one of the system's authorities, for a name of their own.
  RefuseIf(uses_system && (tls.mode == Mode::kVerifyAuthority ||
                           (tls.authorities && tls.mode != Mode::kVerifyName)),
           server, {"sslrootcert", "sslmode"},
           "Name the authority's file in sslrootcert, or set sslmode to 'verify-full'.");
  RefuseIf(tls.mode == Mode::kDisable, server, {"sslrootcert"},
           "Set sslmode too, which is 'disable' by default.");
  RefuseIf(tls.mode >= Mode::kRequire && thrift && thrift->framing != Framing::kHttp, server,
           {"sslmode"}, "A gateway has TLS only with thrift_transport 'http'.");
  if (uses_system) tls.authorities.reset();
  return tls;
}

std::optional<KerberosOptions> KerberosOf(const Options& server, const ClusterOptions& options) {
  const bool is_kerberos =
      server.Keyword<bool>("auth", {{"simple", false}, {"kerberos", true}}).value_or(false);
  const auto uses = [&](Framing framing) {
    return options.thrift && options.thrift->framing == framing;
  };
  KerberosOptions kerberos;
  kerberos.service_principal = Line(server, "service_principal")
                                   .value_or(uses(Framing::kHttp) ? "HTTP/_HOST" : "hbase/_HOST");
  kerberos.master_principal = Line(server, "master_principal").value_or(kerberos.service_principal);
  kerberos.least_protection =
      server
          .Keyword<Protection>("protection", {{"authentication", Protection::kAuthentication},
                                              {"integrity", Protection::kIntegrity},
                                              {"privacy", Protection::kPrivacy}})
          .value_or(kerberos.least_protection);
  RefuseIf(!is_kerberos, server, {"service_principal", "master_principal", "protection"},
           "Drop it, or set auth to 'kerberos'.");
  RefuseIf(is_kerberos && uses(Framing::kFramed), server, {"auth"},
           "A gateway has Kerberos only with thrift_transport 'buffered' or 'http'.");
  RefuseIf(uses(Framing::kHttp) && kerberos.least_protection > Protection::kAuthentication &&
               options.tls.mode < Mode::kVerifyAuthority,
           server, {"protection"},
           "Over HTTP, only TLS protects the data. Set sslmode to 'verify-ca' or 'verify-full'.");
  return is_kerberos ? std::optional(kerberos) : std::nullopt;
}

}  // namespace

ClusterOptions ClusterOptionsOf(const Options& server) {
  ClusterOptions options;
  options.thrift = ThriftOf(server);
  options.tls = TlsOf(server, options.thrift);
  options.kerberos = KerberosOf(server, options);
  if (const auto hosts = server.Text("hosts")) {
    options.hosts = ParseHosts(*hosts, options.thrift ? kGatewayHosts : kRpcHosts);
    RefuseIf(true, server, {"zookeeper", "zookeeper_znode"}, "Give either hosts or zookeeper.");
  } else if (const auto quorum = server.Text("zookeeper")) {
    options.zookeeper = ParseHosts(*quorum, kQuorum);
    options.znode = ZnodeOf(server);
    RefuseIf(options.tls.mode == Mode::kVerifyName && !options.tls.authorities && !options.kerberos,
             server, {"sslmode"},
             "Name the cluster's own authority in sslrootcert. The servers' names come from "
             "ZooKeeper, unprotected.");
  } else {
    throw Error(sqlstate::kFdwOptionNameNotFound, R"(option "hosts" or "zookeeper" is required)",
                "",
                "Name one or more region servers or masters, as in hosts 'rs1:16020, rs2', or a "
                "quorum, as in zookeeper 'zk1, zk2, zk3'.");
  }
  options.connect_timeout = server.Duration("connect_timeout").value_or(options.connect_timeout);
  options.call_timeout = server.Duration("call_timeout").value_or(options.call_timeout);
  options.retry_timeout = server.Duration("retry_timeout").value_or(options.retry_timeout);
  return options;
}

void CheckIdentity(const Options& mapping) {
  Line(mapping, "user");
  Line(mapping, "principal");
  LabelsOf(mapping);
  RefuseIf(!mapping.Text("sslcert"), mapping, {"sslkey"}, "Name the key's certificate in sslcert.");
}

void AddIdentity(const Options& mapping, ClusterOptions& options) {
  RefuseIf(!options.kerberos, mapping, {"principal", "keytab"},
           "Drop it from the user mapping, or set the server option auth to 'kerberos'.");
  RefuseIf(options.thrift && options.thrift->framing != Framing::kHttp, mapping, {"user"},
           "A gateway can act as another user only with thrift_transport 'http'.");
  options.user = Line(mapping, "user");
  options.authorizations = LabelsOf(mapping);
  options.tls.certificate = mapping.Name("sslcert");
  options.tls.key = mapping.Name("sslkey");
  if (!options.kerberos) return;
  options.kerberos->principal = Line(mapping, "principal");
  options.kerberos->keytab = mapping.Name("keytab");
}

}  // namespace hbase_fdw
