// Finds hbase:meta and the active master where they announce themselves, in ZooKeeper.
#pragma once

#include <optional>

#include "client/net/network.h"
#include "client/rpc/znode_read.h"

namespace hbase_fdw::rpc {

class Quorum {
 public:
  explicit Quorum(net::Network& network) : network_(network) {}

  // Both wait. They give nothing while there is no such server.
  std::optional<Address> LocateMeta();
  std::optional<Address> LocateMaster();

  CallPointer<Znode> StartRead(const Address& member, const char* node);

 private:
  Znode Read(const char* node);

  net::Network& network_;
  size_t first_member_ = 0;  // the last that answered
};

}  // namespace hbase_fdw::rpc
