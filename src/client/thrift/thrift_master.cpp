#include "client/thrift/thrift_master.h"

#include <fmt/format.h>

#include <algorithm>

#include "client/meta_table.h"
#include "client/names.h"
#include "client/retry.h"
#include "client/thrift/reads.h"

namespace hbase_fdw::thrift {
namespace {

const std::string kEveryName = ".*";

idl::TableName NameOf(const std::string& table) {
  const TableNameParts parts = SplitTableName(table);
  idl::TableName name;
  name.name_space = parts.name_space;
  name.qualifier = parts.qualifier;
  return name;
}

std::string Joined(const idl::TableName& name) {
  return JoinTableName({name.name_space, name.qualifier});
}

std::vector<std::string> Joined(const std::vector<idl::TableName>& names) {
  std::vector<std::string> tables;
  tables.reserve(names.size());
  for (const idl::TableName& name : names) tables.push_back(Joined(name));
  return tables;
}

TableDescription Describe(const idl::Table& descriptor) {
  TableDescription table{Joined(descriptor.name), {}, descriptor.attributes};
  for (const idl::Family& family : descriptor.families) {
    table.families.push_back(family.name);
    table.family_settings[family.name] = family.attributes;
  }
  return table;
}

void Apply(const AttributeChanges& changes, idl::Attributes& attributes) {
  for (const auto& [name, value] : changes) {
    attributes.erase(name);
    if (value) attributes.emplace(name, *value);
  }
}

}  // namespace

template <class... Call>
auto ThriftMaster::Ask(const std::string& table, const Call&... call) {
  return WithRetries(transport_, Stage::kStarting,
                     [&] { return transport_.Await(*StartCall(pool_, table, call...)); });
}

// The gateway answers when the change is made, and would take a repeated request for a new one.
template <class... Call>
void ThriftMaster::Change(const std::string& table, const Call&... call) {
  WithRetries(transport_, Stage::kStarting, [&] {
    try {
      transport_.Await(*StartCall(pool_, table, call...));
    } catch (const CallError& failure) {
      if (failure.had_no_effect() || failure.remedy() == Remedy::kGiveUp) throw;
      throw Error(sqlstate::kOutcomeUnknown, "the outcome of a change to HBase is unknown",
                  fmt::format("It was sent, and then {}. {}", failure.what(), failure.detail()),
                  "hbase_tables() and hbase_namespaces() show the present state.");
    }
  });
}

// Such a gateway takes the whole frame for each attribute and split key.
void ThriftMaster::RefuseFramed(std::string_view operation) const {
  if (pool_.options().thrift.value().framing != ThriftOptions::Framing::kFramed) return;
  throw Unsupported(fmt::format("{} if it is framed", operation),
                    "It would store the wrong bytes. Use a server with another thrift_transport, "
                    "or with transport 'rpc'.");
}

ClusterStatus ThriftMaster::Status() {
  ScanOptions options;
  options.cells.columns = {{"info", {"server", "state"}}};
  const RowPage meta_rows = WithRetries(transport_, Stage::kStarting, [&] {
    return transport_.Await(*StartMetaScan(pool_, options));
  });
  ClusterStatus status;
  status.is_from_master = false;
  for (const Address& server : ReadServers(meta_rows)) status.region_servers.push_back({server});
  return status;
}

std::vector<ServerReport> ThriftMaster::ReportServers() {
  throw Unsupported("report on the cluster's servers");
}

std::vector<std::string> ThriftMaster::ListNamespaces() {
  return Ask("", &Client::send_listNamespaces, &Client::recv_listNamespaces);
}

void ThriftMaster::CreateNamespace(const std::string& name) {
  idl::NameSpace descriptor;
  descriptor.name = name;
  Change("", &Client::send_createNamespace, &Client::recv_createNamespace, descriptor);
}

void ThriftMaster::DeleteNamespace(const std::string& name) {
  Change("", &Client::send_deleteNamespace, &Client::recv_deleteNamespace, name);
}

std::vector<std::string> ThriftMaster::ListTables() {
  return Joined(Ask("", &Client::send_getTableNamesByPattern, &Client::recv_getTableNamesByPattern,
                    kEveryName, false));
}

std::vector<std::string> ThriftMaster::ListTablesIn(const std::string& name_space) {
  return Joined(Ask("", &Client::send_getTableNamesByNamespace,
                    &Client::recv_getTableNamesByNamespace, name_space));
}

std::vector<TableDescription> ThriftMaster::DescribeTables() {
  std::vector<TableDescription> tables;
  for (const idl::Table& descriptor :
       Ask("", &Client::send_getTableDescriptorsByPattern,
           &Client::recv_getTableDescriptorsByPattern, kEveryName, false)) {
    tables.push_back(Describe(descriptor));
  }
  return tables;
}

idl::Table ThriftMaster::Fetch(const std::string& table) {
  std::vector<idl::Table> found =
      Ask(table, &Client::send_getTableDescriptors, &Client::recv_getTableDescriptors,
          std::vector{NameOf(table)});
  if (found.empty()) throw MissingTable(table);
  if (Joined(found.front().name) != table) throw MalformedReply("describes another table");
  return std::move(found.front());
}

TableDescription ThriftMaster::DescribeTable(const std::string& table) {
  return Describe(Fetch(table));
}

bool ThriftMaster::IsEnabled(const std::string& table) {
  return Ask(table, &Client::send_isTableEnabled, &Client::recv_isTableEnabled, NameOf(table));
}

void ThriftMaster::CreateTable(const TableDescription& table,
                               std::span<const std::string> split_keys) {
  if (!table.attributes.empty() || !split_keys.empty())
    RefuseFramed("create a table with the coprocessor or with split keys");
  idl::Table descriptor;
  descriptor.name = NameOf(table.name);
  descriptor.attributes = table.attributes;
  for (const std::string& family : table.families) descriptor.families.emplace_back().name = family;
  Change(table.name, &Client::send_createTable, &Client::recv_createTable, descriptor,
         std::vector(split_keys.begin(), split_keys.end()));
}

void ThriftMaster::DisableTable(const std::string& table) {
  Change(table, &Client::send_disableTable, &Client::recv_disableTable, NameOf(table));
}

void ThriftMaster::EnableTable(const std::string& table) {
  Change(table, &Client::send_enableTable, &Client::recv_enableTable, NameOf(table));
}

void ThriftMaster::DeleteTable(const std::string& table) {
  Change(table, &Client::send_deleteTable, &Client::recv_deleteTable, NameOf(table));
}

void ThriftMaster::TruncateTable(const std::string& table) {
  Change(table, &Client::send_truncateTable, &Client::recv_truncateTable, NameOf(table), true);
}

void ThriftMaster::Replace(const std::string& table, const idl::Table& descriptor) {
  RefuseFramed("change a table's settings");
  Change(table, &Client::send_modifyTable, &Client::recv_modifyTable, descriptor);
}

void ThriftMaster::ChangeAttributes(const std::string& table, const AttributeEdit& edit) {
  idl::Table descriptor = Fetch(table);
  Apply(edit(descriptor.attributes), descriptor.attributes);
  Replace(table, descriptor);
}

void ThriftMaster::ChangeFamily(const std::string& table, const std::string& family,
                                const AttributeChanges& changes) {
  idl::Table descriptor = Fetch(table);
  const auto found = std::ranges::find(descriptor.families, family, &idl::Family::name);
  idl::Family& changed =
      found == descriptor.families.end() ? descriptor.families.emplace_back() : *found;
  changed.name = family;
  Apply(changes, changed.attributes);
  Replace(table, descriptor);
}

void ThriftMaster::SplitRegion(const Region& /*region*/, const std::string& /*key*/) {
  throw Unsupported("split a region");
}

void ThriftMaster::Flush(const std::string& /*table*/) { throw Unsupported("flush a table"); }

void ThriftMaster::MoveRegion(const Region& /*region*/, const LiveServer& /*destination*/) {
  throw Unsupported("move a region");
}

}  // namespace hbase_fdw::thrift
