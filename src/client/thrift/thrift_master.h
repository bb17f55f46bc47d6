// Those of the master's operations that a gateway offers.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "client/master.h"
#include "client/thrift/gateway_pool.h"

namespace hbase_fdw::idl {
class Table;
}

namespace hbase_fdw::thrift {

class ThriftMaster final : public Master {
 public:
  ThriftMaster(Transport& transport, GatewayPool& pool) : transport_(transport), pool_(pool) {}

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
  // `table` is for messages. The rest is as for StartCall.
  template <class... Call>
  auto Ask(const std::string& table, const Call&... call);
  template <class... Call>
  void Change(const std::string& table, const Call&... call);
  idl::Table Fetch(const std::string& table);
  void Replace(const std::string& table, const idl::Table& descriptor);
  void RefuseFramed(std::string_view operation) const;

  Transport& transport_;
  GatewayPool& pool_;
};

}  // namespace hbase_fdw::thrift
