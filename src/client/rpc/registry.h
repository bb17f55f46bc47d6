// Finds hbase:meta and the active master by asking HBase's own servers, or else ZooKeeper.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "client/rpc/connection_pool.h"
#include "client/rpc/quorum.h"

namespace hbase_fdw::rpc {

class Registry {
 public:
  explicit Registry(ConnectionPool& pool) : pool_(pool) {}

  // Each asks anew, and waits. The answer may be stale all the same.
  Address LocateMeta();
  Address LocateMaster();

  // A server to ask when none of the configured hosts answers.
  void Remember(const Address& server);

  Quorum& quorum() { return quorum_; }

 private:
  struct Question {
    std::string_view method;
    std::optional<Address> (*read_answer)(std::string_view message);
    std::optional<Address> (Quorum::*ask_quorum)();
  };
  struct Survey {
    std::optional<Address> answer;
    bool hbase_answered = false;
    std::optional<CallError> security_failure;
    std::vector<std::string> problems;
  };

  Address Locate(const Question& question, std::string_view what);
  Survey Ask(std::span<const Address> servers, const Question& question);

  ConnectionPool& pool_;
  Quorum quorum_{pool_.network()};
  std::vector<Address> known_servers_;  // the latest last
};

// Empty if a part is missing.
std::optional<Address> ToAddress(const wire::ServerName& name);

}  // namespace hbase_fdw::rpc
