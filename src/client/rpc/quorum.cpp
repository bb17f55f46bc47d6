#include "client/rpc/quorum.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <vector>

#include "client/bytes.h"
#include "client/rpc/announcement.h"

namespace hbase_fdw::rpc {
namespace {

// Every session is a write to the whole quorum, so the members are not all asked at once.
constexpr std::chrono::milliseconds kHeadStart(200);

}  // namespace

std::optional<Address> Quorum::LocateMeta() {
  if (const Znode node = Read("meta-region-server"); node.data)
    return ReadAnnouncement(*node.data, true);
  throw CallError(
      Remedy::kWaitForCluster,
      Error(sqlstate::kUnableToConnect, "ZooKeeper does not know this HBase cluster",
            fmt::format(R"(It has no node meta-region-server under "{}".)",
                        Printable(network_.options().znode)),
            R"(Set the server option "zookeeper_znode" to the cluster's zookeeper.znode.parent.)"));
}

std::optional<Address> Quorum::LocateMaster() {
  if (const Znode node = Read("master"); node.data) return ReadAnnouncement(*node.data, false);
  LocateMeta();  // It tells a wrong path from a change of master.
  return std::nullopt;
}

CallPointer<Znode> Quorum::StartRead(const Address& member, const char* node) {
  const std::string& parent = network_.options().znode;
  return std::make_unique<ZnodeRead>(network_, member,
                                     fmt::format("{}/{}", parent == "/" ? "" : parent, node));
}

Znode Quorum::Read(const char* node) {
  const std::vector<Address>& members = network_.options().zookeeper;
  const auto member = [&](size_t turn) { return (first_member_ + turn) % members.size(); };
  std::vector<CallPointer<Znode>> reads;
  std::vector<std::string> problems;
  Duration next_turn{};
  while (problems.size() < members.size()) {
    const Duration now = network_.TimeWaited();
    if (reads.size() < members.size() && (now >= next_turn || problems.size() == reads.size())) {
      reads.push_back(StartRead(members[member(reads.size())], node));
      next_turn = now + kHeadStart;
    }
    network_.Wait(kHeadStart);
    for (size_t turn = 0; turn < reads.size(); ++turn) {
      try {
        std::optional<Znode> found = reads[turn] ? reads[turn]->Poll() : std::nullopt;
        if (!found) continue;
        first_member_ = member(turn);
        return std::move(*found);
      } catch (const CallError& failure) {
        problems.push_back(
            fmt::format("{}: {}", members[member(turn)].ToString(), failure.detail()));
        reads[turn].reset();
      }
    }
  }
  throw CallError(Remedy::kWaitForCluster,
                  Error(sqlstate::kUnableToConnect, "could not connect to ZooKeeper",
                        fmt::format("{}", fmt::join(problems, " ")),
                        R"(Check that the server option "zookeeper" names the quorum's members, )"
                        "with their client port (usually 2181)."));
}

}  // namespace hbase_fdw::rpc
