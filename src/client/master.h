// What a cluster's master does for the client. Each method retries, and returns when HBase has
// finished; if its wait is cancelled, HBase finishes all the same.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "client/address.h"
#include "client/region_map.h"

namespace hbase_fdw {

struct LiveServer {
  Address address;
  uint64_t start_code = 0;  // the master knows a server only with this
};

struct ClusterStatus {
  std::string version;
  Address master;
  std::vector<LiveServer> region_servers;
  // If not, it has only the addresses of the servers that have regions, and none can be moved.
  bool is_from_master = true;
};

struct ServerReport {
  enum class Role : uint8_t { kMaster, kBackupMaster, kRegionServer, kDeadServer };
  struct Load {
    int regions;
    uint64_t requests_per_second;
    uint32_t used_heap_mb;
    uint32_t max_heap_mb;
  };

  Role role;
  LiveServer server;  // its start code is when it started, in milliseconds since 1970
  std::optional<Load> load = std::nullopt;
};

using TableAttributes = std::map<std::string, std::string>;
// A new value for each attribute named, or none to remove it.
using AttributeChanges = std::map<std::string, std::optional<std::string>>;
using AttributeEdit = std::function<AttributeChanges(const TableAttributes& current)>;

struct TableDescription {
  std::string name;
  std::vector<std::string> families;
  TableAttributes attributes;
  // For each family, by the shell's names: VERSIONS, TTL and so on. A setting that was never given
  // is absent. CreateTable ignores these.
  std::map<std::string, TableAttributes> family_settings = {};
};

class Master {
 public:
  virtual ~Master() = default;

  virtual ClusterStatus Status() = 0;
  // Far larger than the status: the master sends figures for every region.
  virtual std::vector<ServerReport> ReportServers() = 0;

  virtual std::vector<std::string> ListNamespaces() = 0;
  virtual void CreateNamespace(const std::string& name) = 0;
  virtual void DeleteNamespace(const std::string& name) = 0;

  // The tables that the user has any right on, without HBase's own.
  virtual std::vector<std::string> ListTables() = 0;
  // Those of one namespace. Throws if there is no such namespace.
  virtual std::vector<std::string> ListTablesIn(const std::string& name_space) = 0;
  // Those that the user may administer.
  virtual std::vector<TableDescription> DescribeTables() = 0;
  virtual TableDescription DescribeTable(const std::string& table) = 0;
  virtual bool IsEnabled(const std::string& table) = 0;

  // The keys are ascending, distinct and not empty.
  virtual void CreateTable(const TableDescription& table,
                           std::span<const std::string> split_keys) = 0;
  virtual void DisableTable(const std::string& table) = 0;
  virtual void EnableTable(const std::string& table) = 0;
  // For these two the table is disabled. Truncating keeps its splits, and enables it.
  virtual void DeleteTable(const std::string& table) = 0;
  virtual void TruncateTable(const std::string& table) = 0;
  // Leaves the rest of the descriptor as it is. The table's regions reopen.
  virtual void ChangeAttributes(const std::string& table, const AttributeEdit& edit) = 0;
  // Likewise. It adds the family if the table lacks it.
  virtual void ChangeFamily(const std::string& table, const std::string& family,
                            const AttributeChanges& changes) = 0;
  virtual void SplitRegion(const Region& region, const std::string& key) = 0;
  virtual void Flush(const std::string& table) = 0;
  virtual void MoveRegion(const Region& region, const LiveServer& destination) = 0;
};

}  // namespace hbase_fdw
