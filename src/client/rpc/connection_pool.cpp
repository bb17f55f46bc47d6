#include "client/rpc/connection_pool.h"

#include <fmt/format.h>

#include <vector>

#include "client/bytes.h"
#include "client/rpc/sasl_dialect.h"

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
            .try_emplace({subject.server, service}, network_,
                         DestinationOf(service, subject.server), EncodeGreeting(service, options()))
            .first;
  }
  if (!entry->second.link()) CloseSpareSockets();
  return std::make_unique<Exchange>(entry->second, request, subject.table, network_.TimeWaited());
}

CallPointer<Reply> ConnectionPool::Start(const Region& region, std::string_view method,
                                         const Message& parameter, std::string_view cell_block,
                                         std::string_view service) {
  if (!region.server) return std::make_unique<UnassignedRegionCall>(region);
  return Start(service, {*region.server, region.table},
               {method, parameter, options().call_timeout, cell_block});
}

void ConnectionPool::Notify(const Address& server, std::string_view method,
                            const Message& parameter) noexcept {
  const auto entry = connections_.find({server, kClientService});
  if (entry != connections_.end())
    entry->second.Notify({method, parameter, options().call_timeout});
}

net::Destination ConnectionPool::DestinationOf(std::string_view service,
                                               const Address& server) const {
  const std::optional<KerberosOptions>& kerberos = options().kerberos;
  if (!kerberos) return {server};
  std::vector principals = {service == kMasterService ? kerberos->master_principal
                                                      : kerberos->service_principal};
  // Any of the hosts may be a master.
  if (service == kRegistryService && kerberos->master_principal != principals.front()) {
    principals.push_back(kerberos->master_principal);
  }
  return {server, true, std::move(principals), &kSaslDialect};
}

std::vector<OpenConnection> ConnectionPool::Connections() const {
  std::vector<OpenConnection> open;
  for (const auto& [key, connection] : connections_) {
    const std::optional<net::Link>& link = connection.link();
    if (!link || !link->is_open()) continue;
    open.push_back(
        {key.first, key.second, connection.call_count(), link->uses_tls(), link->protection()});
  }
  return open;
}

void ConnectionPool::CloseSpareSockets() {
  size_t idle = 0;
  for (auto& [key, connection] : connections_) {
    if (!connection.link() || connection.call_count() > 0) continue;
    // The registry is asked again only when something has moved.
    if (key.second == kRegistryService || ++idle > kMaxIdleSockets) connection.Close();
  }
}

void NameRegion(wire::RegionSpecifier& specifier, const Region& region) {
  specifier.set_type(wire::RegionSpecifier::NAME);
  specifier.set_value(region.name);
}

}  // namespace hbase_fdw::rpc
