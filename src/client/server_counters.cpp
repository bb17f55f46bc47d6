#include "client/server_counters.h"

#include <utility>

#include "client/attachment.h"
#include "client/endpoint.h"
#include "client/page_request.h"

namespace hbase_fdw {
namespace {

void AskOtherServers(Transport& transport, const RegionMap& map,
                     std::map<Address, plan::Page>& answers) {
  plan::PageRequest request = NewPageRequest();
  request.set_wants_statistics(true);
  std::set<Address> asked;
  for (const Region& region : map.regions()) {
    const std::optional<Address>& server = region.server;
    if (!server || answers.contains(*server) || !asked.insert(*server).second) continue;
    const auto call = transport.StartEndpointCall(region, request.SerializeAsString());
    std::optional<plan::Page> page = AwaitPage(transport, *call, region);
    if (page && !page->statistics().empty()) answers[*server] = std::move(*page);
  }
}

}  // namespace

std::map<Address, plan::Page> ReadServerCounters(Cluster& cluster, std::set<std::string> tables) {
  Transport& transport = cluster.transport();
  for (const TableDescription& table : transport.master().DescribeTables()) {
    if (AttachedJar(table.attributes)) tables.insert(table.name);
  }
  std::map<Address, plan::Page> answers;
  for (const std::string& table : tables) {
    try {
      WithRetries(transport, Stage::kStarting, [&] {
        AskOtherServers(transport, *cluster.CurrentRegions(NormalizeTableName(table)), answers);
      });
    } catch (const Error& error) {
      const bool is_of_this_table = error.state() == sqlstate::kUndefinedTable ||
                                    error.state() == sqlstate::kObjectNotInPrerequisiteState ||
                                    error.state() == sqlstate::kInsufficientPrivilege;
      if (!is_of_this_table) throw;
    }
  }
  return answers;
}

}  // namespace hbase_fdw
