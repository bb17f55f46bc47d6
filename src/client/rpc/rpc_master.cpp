#include "client/rpc/rpc_master.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cstdint>
#include <utility>

#include "client/bytes.h"
#include "client/names.h"
#include "client/nonce.h"

namespace hbase_fdw::rpc {
namespace {

constexpr std::chrono::milliseconds kFirstPollPause(20);
constexpr std::chrono::milliseconds kLongestPollPause(500);
constexpr size_t kEncodedNameBytes = 32;

std::string FromWire(const wire::TableName& name) {
  return JoinTableName({name.name_space(), name.qualifier()});
}

std::vector<std::string> FromWire(const wire::GetTableNamesResponse& response) {
  std::vector<std::string> tables;
  for (const wire::TableName& name : response.tables()) tables.push_back(FromWire(name));
  return tables;
}

wire::TableRequest RequestFor(const std::string& table) {
  wire::TableRequest request;
  *request.mutable_table() = ToWire(table);
  return request;
}

TableDescription DescriptionOf(const wire::TableSchema& schema) {
  TableDescription table;
  table.name = FromWire(schema.name());
  for (const auto& family : schema.families()) {
    table.families.push_back(family.name());
    TableAttributes& settings = table.family_settings[family.name()];
    for (const wire::Pair& pair : family.attributes()) settings[pair.name()] = pair.value();
  }
  for (const wire::Pair& pair : schema.attributes()) table.attributes[pair.name()] = pair.value();
  return table;
}

template <class SchemaOrFamily>
void Change(SchemaOrFamily& owner, const AttributeChanges& changes) {
  for (int i = owner.attributes_size(); i-- > 0;) {
    if (changes.contains(owner.attributes(i).name())) {
      owner.mutable_attributes()->DeleteSubrange(i, 1);
    }
  }
  for (const auto& [name, value] : changes) {
    if (!value) continue;
    wire::Pair& pair = *owner.add_attributes();
    pair.set_name(name);
    pair.set_value(*value);
  }
}

Address RequireAddress(const wire::ServerName& name) {
  const std::optional<Address> address = ToAddress(name);
  if (!address) throw MalformedReply("of the master names a server without its address");
  return *address;
}

// A region's name ends with a comma, its id, a dot, its encoded name and a dot.
uint64_t IdOf(const Region& region) {
  const std::string_view rest = std::string_view(region.name).substr(region.name.rfind(',') + 1);
  uint64_t id = 0;
  std::from_chars(rest.data(), rest.data() + rest.size(), id);
  return id;
}

}  // namespace

wire::TableName ToWire(const std::string& table) {
  const TableNameParts parts = SplitTableName(table);
  wire::TableName name;
  name.set_name_space(std::string(parts.name_space));
  name.set_qualifier(std::string(parts.qualifier));
  return name;
}

template <class Response>
Response RpcMaster::AskOnce(std::string_view method, const Message& request,
                            const std::string& table) {
  if (!address_) address_ = registry_.LocateMaster();
  try {
    const CallPointer<Reply> call = pool_.Start(kMasterService, {*address_, table},
                                                {method, request, pool_.options().call_timeout});
    return ParseMessage<Response>(transport_.Await(*call).message);
  } catch (const CallError& failure) {
    if (failure.remedy() != Remedy::kGiveUp) address_.reset();
    throw;
  }
}

template <class Response>
Response RpcMaster::Ask(std::string_view method, const Message& request, const std::string& table,
                        Stage stage) {
  return WithRetries(transport_, stage, [&] { return AskOnce<Response>(method, request, table); });
}

template <class ProcedureRequest>
void RpcMaster::RunProcedure(std::string_view method, ProcedureRequest request,
                             const std::string& table) {
  // By these the master knows a repeated request, and answers with the same procedure.
  request.set_nonce_group(RandomNonce());
  request.set_nonce(RandomNonce());
  const auto procedure = Ask<wire::ProcedureId>(method, request, table);
  // The master starts none when there is nothing to change.
  if (!procedure.has_id()) return;

  using Result = wire::GetProcedureResultResponse;
  Result result;
  Duration pause = kFirstPollPause;
  do {
    transport_.SleepUntil(transport_.TimeWaited() + pause);
    pause = std::min<Duration>(pause * 9 / 8, kLongestPollPause);
    result = Ask<Result>("getProcedureResult", procedure, table, Stage::kUnderWay);
  } while (result.state() == Result::RUNNING);
  if (result.has_failure()) {
    wire::Exception exception;
    exception.set_class_name(result.failure().exception().name());
    exception.set_stack_trace(result.failure().exception().value());
    throw Error(TranslateException(exception, {address_.value_or(Address()), table}));
  }
  if (result.state() != Result::FINISHED) {
    throw Error(sqlstate::kOutcomeUnknown, "the outcome of a change to HBase is unknown",
                fmt::format("The master has no record of procedure {}.", procedure.id()),
                "hbase_tables() and hbase_namespaces() show the present state.");
  }
}

ClusterStatus RpcMaster::Status() {
  wire::GetClusterStatusRequest request;
  request.add_options(wire::GetClusterStatusRequest::HBASE_VERSION);
  request.add_options(wire::GetClusterStatusRequest::MASTER);
  request.add_options(wire::GetClusterStatusRequest::SERVER_NAMES);
  const auto response = Ask<wire::GetClusterStatusResponse>("GetClusterStatus", request, "");

  ClusterStatus status;
  status.version = PrintableText(response.status().version().text());
  status.master = RequireAddress(response.status().master());
  for (const wire::ServerName& server : response.status().servers()) {
    status.region_servers.push_back({RequireAddress(server), server.start_code()});
  }
  std::ranges::sort(status.region_servers, {}, &LiveServer::address);
  return status;
}

std::vector<ServerReport> RpcMaster::ReportServers() {
  using Question = wire::GetClusterStatusRequest;
  using Role = ServerReport::Role;
  Question request;
  for (const auto option : {Question::MASTER, Question::BACKUP_MASTERS, Question::LIVE_SERVERS,
                            Question::DEAD_SERVERS}) {
    request.add_options(option);
  }
  const auto response = Ask<wire::GetClusterStatusResponse>("GetClusterStatus", request, "");
  std::vector<ServerReport> reports;
  const auto add = [&](Role role, const wire::ServerName& name) -> ServerReport& {
    return reports.emplace_back(ServerReport{role, {RequireAddress(name), name.start_code()}});
  };
  add(Role::kMaster, response.status().master());
  for (const auto& name : response.status().backup_masters()) add(Role::kBackupMaster, name);
  for (const auto& live : response.status().live_servers()) {
    const auto& load = live.load();
    add(Role::kRegionServer, live.server()).load = {load.regions_size(), load.requests_per_second(),
                                                    load.used_heap_mb(), load.max_heap_mb()};
  }
  for (const auto& name : response.status().dead_servers()) add(Role::kDeadServer, name);
  return reports;
}

std::vector<std::string> RpcMaster::ListNamespaces() {
  const auto response = Ask<wire::ListNamespacesResponse>("ListNamespaces", wire::Empty(), "");
  return {response.names().begin(), response.names().end()};
}

void RpcMaster::CreateNamespace(const std::string& name) {
  wire::CreateNamespaceRequest request;
  request.mutable_name_space()->set_name(name);
  RunProcedure("CreateNamespace", std::move(request), "");
}

void RpcMaster::DeleteNamespace(const std::string& name) {
  wire::NamespaceRequest request;
  request.set_name_space(name);
  RunProcedure("DeleteNamespace", std::move(request), "");
}

std::vector<std::string> RpcMaster::ListTables() {
  return FromWire(Ask<wire::GetTableNamesResponse>("GetTableNames", wire::Empty(), ""));
}

std::vector<std::string> RpcMaster::ListTablesIn(const std::string& name_space) {
  wire::NamespaceRequest request;
  request.set_name_space(name_space);
  return FromWire(Ask<wire::GetTableNamesResponse>("ListTableNamesByNamespace", request, ""));
}

std::vector<TableDescription> RpcMaster::DescribeTables() {
  const auto response =
      Ask<wire::GetTableDescriptorsResponse>("GetTableDescriptors", wire::Empty(), "");
  std::vector<TableDescription> tables;
  for (const wire::TableSchema& schema : response.schemas())
    tables.push_back(DescriptionOf(schema));
  return tables;
}

wire::TableSchema RpcMaster::FetchSchema(const std::string& table) {
  wire::GetTableDescriptorsRequest request;
  *request.add_tables() = ToWire(table);
  const auto response =
      Ask<wire::GetTableDescriptorsResponse>("GetTableDescriptors", request, table);
  if (response.schemas().empty()) throw MissingTable(table);
  if (FromWire(response.schemas(0).name()) != table)
    throw MalformedReply("describes another table");
  return response.schemas(0);
}

TableDescription RpcMaster::DescribeTable(const std::string& table) {
  return DescriptionOf(FetchSchema(table));
}

bool RpcMaster::IsEnabled(const std::string& table) {
  const auto response = Ask<wire::GetTableStateResponse>("GetTableState", RequestFor(table), table);
  return response.state().state() == wire::TableState::ENABLED;
}

void RpcMaster::CreateTable(const TableDescription& table,
                            std::span<const std::string> split_keys) {
  wire::CreateTableRequest request;
  wire::TableSchema& schema = *request.mutable_schema();
  *schema.mutable_name() = ToWire(table.name);
  for (const std::string& family : table.families) schema.add_families()->set_name(family);
  Change(schema, {table.attributes.begin(), table.attributes.end()});
  for (const std::string& key : split_keys) request.add_split_keys(key);
  RunProcedure("CreateTable", std::move(request), table.name);
}

void RpcMaster::DisableTable(const std::string& table) {
  RunProcedure("DisableTable", RequestFor(table), table);
}

void RpcMaster::DeleteTable(const std::string& table) {
  RunProcedure("DeleteTable", RequestFor(table), table);
}

void RpcMaster::EnableTable(const std::string& table) {
  RunProcedure("EnableTable", RequestFor(table), table);
}

void RpcMaster::TruncateTable(const std::string& table) {
  wire::TruncateTableRequest request;
  *request.mutable_table() = ToWire(table);
  request.set_preserve_splits(true);
  RunProcedure("truncateTable", std::move(request), table);
}

void RpcMaster::ReplaceSchema(const std::string& table, wire::TableSchema schema) {
  wire::ModifyTableRequest request;
  *request.mutable_table() = ToWire(table);
  *request.mutable_schema() = std::move(schema);
  RunProcedure("ModifyTable", std::move(request), table);
}

void RpcMaster::ChangeAttributes(const std::string& table, const AttributeEdit& edit) {
  wire::TableSchema schema = FetchSchema(table);
  Change(schema, edit(DescriptionOf(schema).attributes));
  ReplaceSchema(table, std::move(schema));
}

void RpcMaster::ChangeFamily(const std::string& table, const std::string& family,
                             const AttributeChanges& changes) {
  wire::TableSchema schema = FetchSchema(table);
  auto& families = *schema.mutable_families();
  const auto found = std::find_if(families.begin(), families.end(),
                                  [&](const auto& other) { return other.name() == family; });
  wire::TableSchema::Family& changed = found == families.end() ? *families.Add() : *found;
  changed.set_name(family);
  Change(changed, changes);
  ReplaceSchema(table, std::move(schema));
}

void RpcMaster::SplitRegion(const Region& region, const std::string& key) {
  wire::SplitRegionRequest request;
  wire::RegionInfo& info = *request.mutable_region();
  info.set_id(IdOf(region));
  *info.mutable_table() = ToWire(region.table);
  info.set_start_key(region.keys.start);
  info.set_end_key(region.keys.stop);
  request.set_key(key);
  RunProcedure("SplitRegion", std::move(request), region.table);
}

// The FlushTable call would be simpler, but HBase 2.5 does not have it.
void RpcMaster::Flush(const std::string& table) {
  wire::ExecProcedureRequest request;
  request.mutable_procedure()->set_signature("flush-table-proc");
  request.mutable_procedure()->set_instance(table);
  WithRetries(transport_, Stage::kStarting, [&] {
    try {
      // The master answers only when the procedure has ended.
      AskOnce<wire::Empty>("ExecProcedure", request, table);
    } catch (const CallError& failure) {
      // It runs one flush at a time, and refuses others with no exception class of their own.
      if (failure.state() != sqlstate::kFdwError) throw;
      throw CallError(Remedy::kBackOff, failure);
    }
  });
}

void RpcMaster::MoveRegion(const Region& region, const LiveServer& destination) {
  if (region.name.size() <= kEncodedNameBytes) throw MalformedReply("has a truncated region name");
  wire::MoveRegionRequest request;
  request.mutable_region()->set_type(wire::RegionSpecifier::ENCODED_NAME);
  // A region's name ends with its encoded name and a dot.
  request.mutable_region()->set_value(
      region.name.substr(region.name.size() - kEncodedNameBytes - 1, kEncodedNameBytes));
  request.mutable_destination()->set_host(destination.address.host);
  request.mutable_destination()->set_port(destination.address.port);
  request.mutable_destination()->set_start_code(destination.start_code);
  Ask<wire::Empty>("MoveRegion", request, region.table);
}

}  // namespace hbase_fdw::rpc
