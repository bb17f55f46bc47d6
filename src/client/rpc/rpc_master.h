// The master's operations, as calls to its MasterService.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "client/master.h"
#include "client/retry.h"
#include "client/rpc/connection_pool.h"
#include "client/rpc/registry.h"

namespace hbase_fdw::rpc {

wire::TableName ToWire(const std::string& table);

class RpcMaster final : public Master {
 public:
  RpcMaster(Transport& transport, ConnectionPool& pool, Registry& registry)
      : transport_(transport), pool_(pool), registry_(registry) {}

  ClusterStatus Status() override;
  std::vector<ServerReport> ReportServers() override;
  std::vector<std::string> ListNamespaces() override;
  void CreateNamespace(const std::string& name) override;
  void DeleteNamespace(const std::string& name) override;
  std::vector<std::string> ListTables() override;
  std::vector<std::string> ListTablesIn(const std::string& name_space) override;
  std::vector<TableDescription> DescribeTables() override;
  TableDescription DescribeTable(const std::string& table) override;
  bool IsEnabled(const std::string& table) override;
  void CreateTable(const TableDescription& table, std::span<const std::string> split_keys) override;
  void DisableTable(const std::string& table) override;
  void EnableTable(const std::string& table) override;
  void DeleteTable(const std::string& table) override;
  void TruncateTable(const std::string& table) override;
  void ChangeAttributes(const std::string& table, const AttributeEdit& edit) override;
  void ChangeFamily(const std::string& table, const std::string& family,
                    const AttributeChanges& changes) override;
  void SplitRegion(const Region& region, const std::string& key) override;
  void Flush(const std::string& table) override;
  void MoveRegion(const Region& region, const LiveServer& destination) override;

 private:
  // `table` is for messages.
  template <class Response>
  Response AskOnce(std::string_view method, const Message& request, const std::string& table);
  template <class Response>
  Response Ask(std::string_view method, const Message& request, const std::string& table,
               Stage stage = Stage::kStarting);
  template <class ProcedureRequest>
  void RunProcedure(std::string_view method, ProcedureRequest request, const std::string& table);

  wire::TableSchema FetchSchema(const std::string& table);
  void ReplaceSchema(const std::string& table, wire::TableSchema schema);

  Transport& transport_;
  ConnectionPool& pool_;
  Registry& registry_;
  std::optional<Address> address_;
};

}  // namespace hbase_fdw::rpc
