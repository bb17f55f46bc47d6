#include "client/diagnosis.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <utility>

#include "client/attachment.h"
#include "client/cluster.h"
#include "client/endpoint.h"
#include "client/hbase_version.h"

namespace hbase_fdw {
namespace {

using Status = Finding::Status;

constexpr size_t kPingsInFlight = 64;

ClusterOptions Impatient(ClusterOptions options) {
  options.call_timeout = std::min(options.call_timeout, options.connect_timeout);
  options.retry_timeout = std::min(options.retry_timeout, options.connect_timeout);
  return options;
}

std::string DescribeIdentity(const ClusterOptions& options) {
  if (options.kerberos) {
    return fmt::format("Calls are made as {}, by Kerberos, with at least {}.", options.Identity(),
                       NameOf(options.kerberos->least_protection));
  }
  if (options.thrift && !options.user) return "Calls are made as the gateway's own HBase user.";
  return fmt::format(R"(Calls are made as HBase user "{}", by simple authentication.)",
                     options.Identity());
}

Finding FindingOf(const std::string& item, const Error& error) {
  const char* separator = error.detail().empty() ? "" : ": ";
  return {item, Status::kError, fmt::format("{}{}{}", error.what(), separator, error.detail()),
          error.hint()};
}

class Examination {
 public:
  Examination(const Setup& setup, HostProcess& host)
      : setup_(setup), cluster_(Impatient(setup.options), host) {}

  std::vector<Finding> Run() && {
    const bool is_reachable = CheckWayIn();
    findings_.push_back({"identity", Status::kOk, DescribeIdentity(setup_.options)});
    if (can_attach_) Attempt("coprocessor jar", [&] { CheckJar(); });
    for (const std::string& table : setup_.tables) {
      if (is_reachable) Attempt("table " + table, [&] { CheckTable(table); });
    }
    return std::move(findings_);
  }

 private:
  void Attempt(const std::string& item, const auto& check) {
    try {
      check();
    } catch (const Error& error) {
      findings_.push_back(FindingOf(item, error));
    }
  }

  bool CheckWayIn() {
    const ClusterOptions& options = setup_.options;
    if (options.thrift) return CheckServers("gateway", options.hosts, nullptr);
    const bool is_reachable =
        options.zookeeper.empty()
            ? CheckServers(
                  "host", options.hosts,
                  R"(Correct the server option "hosts", or start that server. The RPC port is )"
                  R"(usually 16020 for a region server, and 16000 for a master. A Thrift gateway needs )"
                  R"("transport", and a server that takes only TLS needs "sslmode".)")
            : CheckServers("zookeeper", options.zookeeper,
                           R"(Correct the server option "zookeeper", or start that member.)");
    if (is_reachable) Attempt("master", [&] { CheckCluster(); });
    return is_reachable;
  }

  // True if any answers. Without a hint, each failure has its own.
  bool CheckServers(std::string_view role, const std::vector<Address>& servers, const char* hint) {
    Transport& transport = cluster_.transport();
    std::deque<CallPointer<std::monostate>> pings;
    auto unasked = servers.begin();
    bool any_answered = false;
    for (const Address& server : servers) {
      while (unasked != servers.end() && pings.size() < kPingsInFlight) {
        pings.push_back(transport.StartPing(*unasked++));
      }
      const std::string item = fmt::format("{} {}", role, server.ToString());
      try {
        transport.Await(*pings.front());
        findings_.push_back({item, Status::kOk, "It answers."});
        any_answered = true;
      } catch (const CallError& failure) {
        const bool has_own_cause =
            hint == nullptr || failure.state() == sqlstate::kInvalidAuthorization;
        findings_.push_back(has_own_cause ? FindingOf(item, failure)
                                          : Finding{item, Status::kError, failure.detail(), hint});
      }
      pings.pop_front();
    }
    return any_answered;
  }

  void CheckCluster() {
    const ClusterStatus status = cluster_.transport().master().Status();
    findings_.push_back({"master", Status::kOk, status.master.ToString() + " is active."});

    if (const std::optional<Error> why = WhyJarIsUnsupported(status.version)) {
      can_attach_ = false;
      findings_.push_back(FindingOf("version", *why));
      findings_.back().status = Status::kWarning;
    } else {
      findings_.push_back({"version", Status::kOk, fmt::format("HBase {}.", status.version)});
    }

    std::vector<Address> servers;
    servers.reserve(status.region_servers.size());
    for (const LiveServer& server : status.region_servers) servers.push_back(server.address);
    CheckServers("region server", servers,
                 "This machine must reach every region server under this name and port.");
    if (servers.empty()) {
      findings_.push_back({"region servers", Status::kError, "None is alive.", "Start them."});
    }
  }

  [[nodiscard]] std::string HowToAttach(std::string_view table) const {
    const std::string command = ShellCommandToAttach(
        table, setup_.coprocessor_jar.value_or("hdfs:///DIRECTORY/hbase_fdw-coprocessor.jar"));
    return fmt::format(
        "{} hbase_attach_coprocessor(), which first proves that the jar loads. Or an operator who "
        "has made sure of that can run in the HBase shell: {}",
        setup_.coprocessor_jar ? "Call"
                               : "Copy the jar to where the region servers can read it, set the "
                                 "server option \"coprocessor_jar\", and call",
        command);
  }

  void CheckJar() {
    const std::optional<std::string>& jar = setup_.coprocessor_jar;
    findings_.push_back(
        {"coprocessor jar", jar ? Status::kOk : Status::kWarning,
         fmt::format(
             "The extension installs it as {}. The server option \"coprocessor_jar\" is {}.",
             setup_.installed_jar, jar.value_or("not set")),
         HowToAttach("TABLE")});
  }

  void CheckTable(const std::string& table) {
    const EndpointCoverage coverage = ProbeEndpoint(cluster_, NormalizeTableName(table));
    Finding finding{"table " + table, Status::kOk,
                    fmt::format("The coprocessor answers in {} of {} regions.",
                                coverage.regions_with_endpoint, coverage.regions)};
    if (!coverage.jar_version.empty())
      finding.detail += " Its version is " + coverage.jar_version + ".";
    if (!coverage.problem.empty()) finding.detail += " It says: " + coverage.problem;
    if (can_attach_ && coverage.regions_with_endpoint < coverage.regions) {
      finding.status = Status::kWarning;
      finding.hint = coverage.is_hbase_unsupported ? UnsupportedHBase(coverage.problem).hint()
                                                   : HowToAttach(table);
    }
    findings_.push_back(std::move(finding));
  }

  const Setup& setup_;
  Cluster cluster_;
  std::vector<Finding> findings_;
  bool can_attach_ = true;
};

}  // namespace

std::vector<Finding> Diagnose(const Setup& setup, HostProcess& host) {
  return Examination(setup, host).Run();
}

}  // namespace hbase_fdw
