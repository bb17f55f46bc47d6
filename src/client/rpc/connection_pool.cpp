#include "client/rpc/connection_pool.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <span>
#include <vector>

#include "client/bytes.h"

namespace hbase_fdw::rpc {
namespace {

// By default PostgreSQL lets a backend's extensions have about 320 descriptors between them.
constexpr size_t kMaxIdleSockets = 64;

// Fails as any call would, so that callers need no second path.
class UnassignedRegionCall final : public Call<Reply> {
 public:
  explicit UnassignedRegionCall(Region region) : region_(std::move(region)) {}

  std::optional<Reply> Poll() override {
    throw CallError(
        Remedy::kRelocate,
        Error(sqlstate::kFdwError,
              fmt::format("a region of HBase table \"{}\" is on no server", region_.table),
              fmt::format("It is \"{}\".", Printable(region_.name)),
              "The master's log says why the region does not open."))
        .WithNoEffect();
  }

 private:
  Region region_;
};

}  // namespace

CallPointer<Reply> ConnectionPool::Start(std::string_view service, const CallSubject& subject,
                                         const Request& request) {
  auto entry = connections_.find({subject.server, service});
  if (entry == connections_.end()) {
    entry =
        connections_
            .try_emplace({subject.server, service}, subject.server,
                         EncodeGreeting(service, options_.user), options_.connect_timeout, host_)
            .first;
  }
  if (!entry->second.is_open()) CloseSpareSockets();
  return std::make_unique<Exchange>(entry->second, request, subject.table, time_waited_);
}

CallPointer<Reply> ConnectionPool::Start(const Region& region, std::string_view method,
                                         const Message& parameter, std::string_view cell_block,
                                         std::string_view service) {
  if (!region.server) return std::make_unique<UnassignedRegionCall>(region);
  return Start(service, {*region.server, region.table},
               {method, parameter, options_.call_timeout, cell_block});
}

void ConnectionPool::Wait(Duration limit, bool until_sent) {
  struct Watched {
    Connection* connection;
    size_t first_socket;
    size_t socket_count;
  };
  std::vector<Watched> watched;
  std::vector<pollfd> sockets;
  for (auto& [key, connection] : connections_) {
    const size_t calls = connection.call_count();
    if (calls == 0) continue;
    connection.Advance({}, time_waited_);
    if (connection.call_count() < calls) limit = {};
    if (connection.call_count() == 0) continue;
    limit = std::min(limit, connection.NextDeadline(time_waited_) - time_waited_);
    const size_t first_socket = sockets.size();
    connection.AddSockets(sockets);
    watched.push_back({&connection, first_socket, sockets.size() - first_socket});
  }
  if (until_sent && !IsSending()) limit = {};

  const auto start = std::chrono::steady_clock::now();
  host_.Wait(sockets, std::chrono::ceil<std::chrono::milliseconds>(std::max(limit, Duration{})));
  time_waited_ += std::chrono::steady_clock::now() - start;

  for (const auto& [connection, first_socket, socket_count] : watched) {
    connection->Advance(std::span(sockets).subspan(first_socket, socket_count), time_waited_);
  }
}

bool ConnectionPool::IsSending() const {
  return std::ranges::any_of(connections_,
                             [](const auto& entry) { return entry.second.is_sending(); });
}

void ConnectionPool::CloseSpareSockets() {
  size_t idle = 0;
  for (auto& [key, connection] : connections_) {
    if (!connection.is_open() || connection.call_count() > 0) continue;
    // The registry is asked again only when something has moved.
    if (key.second == kRegistryService || ++idle > kMaxIdleSockets) connection.Close();
  }
}

void NameRegion(wire::RegionSpecifier& specifier, const Region& region) {
  specifier.set_type(wire::RegionSpecifier::NAME);
  specifier.set_value(region.name);
}

}  // namespace hbase_fdw::rpc
