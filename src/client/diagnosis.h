// Looks a cluster over, and says what is wrong with it and what to do. It changes nothing.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "client/cluster_options.h"
#include "client/host_process.h"

namespace hbase_fdw {

struct Finding {
  enum class Status { kOk, kWarning, kError };

  std::string item;
  Status status;
  std::string detail;
  std::string hint = {};
};

struct Setup {
  ClusterOptions options;
  std::optional<std::string> coprocessor_jar;  // as the region servers would find it
  std::string installed_jar;                   // on this machine
  std::set<std::string> tables;                // as foreign tables name them
};

// On connections of its own. A fault of the cluster is a finding, not an exception.
std::vector<Finding> Diagnose(const Setup& setup, HostProcess& host);

}  // namespace hbase_fdw
