#include "client/rpc/registry.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <limits>

namespace hbase_fdw::rpc {
namespace {

constexpr size_t kMaxKnownServers = 8;

std::optional<Address> ReadMetaServer(std::string_view message) {
  const auto response = ParseMessage<wire::GetMetaRegionLocationsResponse>(message);
  for (const auto& location : response.locations()) {
    if (location.region().replica_id() == 0) return ToAddress(location.server());
  }
  return std::nullopt;
}

std::optional<Address> ReadMaster(std::string_view message) {
  return ToAddress(ParseMessage<wire::GetActiveMasterResponse>(message).server());
}

// As opposed to a failure of the connection: a server that is starting, stopping or busy.
bool IsPassingRefusal(const CallError& failure) {
  return failure.remedy() == Remedy::kBackOff ||
         (failure.remedy() == Remedy::kRelocate && failure.state() == sqlstate::kFdwError);
}

CallError NotKnown(std::string_view what, const std::string& detail) {
  return {Remedy::kRelocate,
          Error(sqlstate::kUnableToConnect, fmt::format("HBase does not know where {} is", what),
                detail, "The cluster may be starting. If not, look in the master's log.")};
}

}  // namespace

std::optional<Address> ToAddress(const wire::ServerName& name) {
  if (name.host().empty() || name.port() == 0 ||
      name.port() > std::numeric_limits<uint16_t>::max()) {
    return std::nullopt;
  }
  return Address{name.host(), static_cast<uint16_t>(name.port())};
}

Address Registry::LocateMeta() {
  return Locate({"GetMetaRegionLocations", ReadMetaServer, &Quorum::LocateMeta}, "hbase:meta");
}

Address Registry::LocateMaster() {
  return Locate({"GetActiveMaster", ReadMaster, &Quorum::LocateMaster}, "the active master");
}

void Registry::Remember(const Address& server) {
  const std::vector<Address>& hosts = pool_.options().hosts;
  if (std::ranges::find(hosts, server) != hosts.end()) return;
  std::erase(known_servers_, server);
  if (known_servers_.size() == kMaxKnownServers) known_servers_.erase(known_servers_.begin());
  known_servers_.push_back(server);
}

Address Registry::Locate(const Question& question, std::string_view what) {
  if (!pool_.options().zookeeper.empty()) {
    if (const std::optional<Address> server = (quorum_.*question.ask_quorum)()) return *server;
    throw NotKnown(what, "ZooKeeper names no server for it.");
  }
  const Survey hosts = Ask(pool_.options().hosts, question);
  const Survey last = hosts.answer ? hosts : Ask(known_servers_, question);
  if (last.answer) {
    Remember(*last.answer);
    return *last.answer;
  }
  const std::string detail = fmt::format("{}", fmt::join(hosts.problems, " "));
  if (hosts.hbase_answered || last.hbase_answered) throw NotKnown(what, detail);
  if (hosts.security_failure) throw CallError(*hosts.security_failure);
  throw CallError(Remedy::kWaitForCluster,
                  Error(sqlstate::kUnableToConnect, "could not connect to HBase", detail,
                        "Check that HBase is running, and that the server option \"hosts\" names "
                        "the RPC port of a region server (usually 16020) or a master (16000). "
                        "\"connect_timeout\" is how long they have to answer. A Thrift gateway "
                        "needs \"transport\", and a server that takes only TLS needs \"sslmode\" "
                        "and perhaps \"sslcert\". Before HBase 2.5, use \"zookeeper\"."));
}

// All at once, so that dead servers cost no time while another is alive.
Registry::Survey Registry::Ask(std::span<const Address> servers, const Question& question) {
  std::vector<CallPointer<Reply>> calls;
  for (const Address& server : servers) {
    calls.push_back(pool_.Start(kRegistryService, {server, ""},
                                {question.method, wire::Empty(), pool_.options().connect_timeout}));
  }
  Survey survey;
  while (survey.problems.size() < servers.size()) {
    pool_.network().Wait(pool_.options().connect_timeout);
    for (size_t i = 0; i < calls.size(); ++i) {
      if (!calls[i]) continue;
      std::string problem = "It has no answer yet.";
      try {
        const std::optional<Reply> reply = calls[i]->Poll();
        if (!reply) continue;
        survey.answer = question.read_answer(reply->message);
        if (survey.answer) return survey;
        survey.hbase_answered = true;
      } catch (const CallError& failure) {
        survey.hbase_answered |= IsPassingRefusal(failure);
        problem = failure.detail();
        if (failure.state() == sqlstate::kInvalidAuthorization) survey.security_failure = failure;
      }
      survey.problems.push_back(fmt::format("{}: {}", servers[i].ToString(), problem));
      calls[i].reset();
    }
  }
  return survey;
}

}  // namespace hbase_fdw::rpc
