// How to reach a cluster, and how long to wait for it.
#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "client/address.h"

namespace hbase_fdw {

struct ClusterOptions {
  std::vector<Address> hosts;
  std::string user = "hbase_fdw";
  std::chrono::milliseconds connect_timeout = std::chrono::seconds(5);
  std::chrono::milliseconds call_timeout = std::chrono::seconds(60);
  // How long to go on after a failure without any progress.
  std::chrono::milliseconds retry_timeout = std::chrono::seconds(60);

  bool operator==(const ClusterOptions&) const = default;
};

}  // namespace hbase_fdw
