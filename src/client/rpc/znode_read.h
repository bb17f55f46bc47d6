// Reads one node from one member of a ZooKeeper quorum, in a session that lasts only for that.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "client/net/network.h"
#include "client/net/resolver.h"
#include "client/net/socket.h"

struct _zhandle;  // NOLINT(bugprone-reserved-identifier): ZooKeeper's own name.
struct Stat;

namespace hbase_fdw::rpc {

struct Znode {
  std::optional<std::string> data;  // nothing if there is no such node
};

class ZnodeRead final : public Call<Znode>, private net::Activity {
 public:
  ZnodeRead(net::Network& network, const Address& member, std::string path);
  ~ZnodeRead() override { Close(); }

  std::optional<Znode> Poll() override;

 private:
  [[nodiscard]] size_t call_count() const override { return node_ || failure_ ? 0 : 1; }
  [[nodiscard]] bool is_sending() const override { return false; }
  void Advance(std::span<const pollfd> sockets, Duration now) override;
  void AddSockets(std::vector<pollfd>& sockets) override;
  [[nodiscard]] Duration NextDeadline(Duration now) const override;

  void TryNextAddress(Duration now);
  void Exchange(std::span<const pollfd> sockets);
  void Close() noexcept;
  static void OnData(int status, const char* data, int size, const Stat* stat,
                     const void* self) noexcept;

  Address member_;
  std::string path_;
  Duration deadline_;
  net::DescriptorShare share_;
  net::Resolver resolver_;
  _zhandle* session_ = nullptr;
  pollfd socket_{-1, 0, 0};
  std::optional<int> status_;
  std::vector<char> data_;  // It has its full size from the start, since a callback must not throw.
  std::optional<Znode> node_;
  std::optional<CallError> failure_;
};

}  // namespace hbase_fdw::rpc
