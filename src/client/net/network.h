// What all of one user's connections to a cluster share.
#pragma once

#include <chrono>
#include <map>
#include <utility>

#include "client/cluster_options.h"
#include "client/net/event_loop.h"
#include "client/net/kerberos_login.h"

namespace hbase_fdw::net {

class Network : public EventLoop {
 public:
  Network(ClusterOptions options, HostProcess& host)
      : EventLoop(host), options_(std::move(options)) {}

  [[nodiscard]] const ClusterOptions& options() const { return options_; }

  KerberosLogin login;
  // Under sslmode 'prefer', until when a server is taken to have no TLS.
  std::map<Address, std::chrono::steady_clock::time_point> plain_until;

 private:
  ClusterOptions options_;
};

}  // namespace hbase_fdw::net
