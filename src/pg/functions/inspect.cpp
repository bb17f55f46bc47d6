// The SQL functions that only look at HBase.
#include <array>
#include <set>
#include <string>

#include "client/admin.h"
#include "client/bytes.h"
#include "client/diagnosis.h"
#include "client/server_counters.h"
#include "core/family_settings.h"
#include "pg/backend_process.h"
#include "pg/datum.h"
#include "pg/functions/function_call.h"
#include "pg/legible_text.h"
#include "pg/options.h"

extern "C" {
#include <access/genam.h>
#include <access/htup_details.h>
#include <access/reloptions.h>
#include <access/table.h>
#include <catalog/pg_foreign_table.h>
#include <utils/timestamp.h>
}

namespace hbase_fdw {
namespace {

struct ForeignTableEntry {
  const char* name;
  const List* options;
};

// It takes no lock on the tables, so that it works while one of them is stuck.
List* ForeignTablesOf(Oid server_id) noexcept {
  List* entries = NIL;
  Relation catalog = table_open(ForeignTableRelationId, AccessShareLock);
  SysScanDesc scan = systable_beginscan(catalog, InvalidOid, false, nullptr, 0, nullptr);
  while (HeapTuple tuple = systable_getnext(scan)) {
    const auto* table = As<FormData_pg_foreign_table>(GETSTRUCT(tuple));
    const char* name = table->ftserver == server_id ? get_rel_name(table->ftrelid) : nullptr;
    if (name == nullptr) continue;
    bool is_null = false;
    const Datum options =
        heap_getattr(tuple, Anum_pg_foreign_table_ftoptions, RelationGetDescr(catalog), &is_null);
    entries = lappend(
        entries, Allocate(ForeignTableEntry{name, is_null ? NIL : untransformRelOptions(options)}));
  }
  systable_endscan(scan);
  table_close(catalog, AccessShareLock);
  return entries;
}

std::set<std::string> MappedTables(Oid server_id) {
  std::set<std::string> tables;
  const List* entries = CallPostgres([&]() noexcept { return ForeignTablesOf(server_id); });
  for (const ForeignTableEntry* entry : Items<ForeignTableEntry>(entries)) {
    tables.emplace(Options(entry->options).Bytes("table_name").value_or(ToUtf8(entry->name)));
  }
  return tables;
}

std::string InstalledJar() {
  std::array<char, MAXPGPATH> directory{};
  get_share_path(my_exec_path, directory.data());
  return std::string(directory.data()) + "/extension/hbase_fdw-coprocessor.jar";
}

const char* StatusName(Finding::Status status) {
  if (status == Finding::Status::kOk) return "ok";
  return status == Finding::Status::kWarning ? "warning" : "error";
}

ResultField IntervalField(std::optional<int32_t> seconds) {
  if (!seconds) return std::nullopt;
  const Interval interval{*seconds % SECS_PER_DAY * USECS_PER_SEC, *seconds / SECS_PER_DAY, 0};
  return CallPostgres([&]() noexcept { return IntervalPGetDatum(Allocate(interval)); });
}

}  // namespace

HBASE_FDW_FUNCTION(hbase_check) {
  const Server server = call.server();
  const Setup setup{ClusterOfCurrentUser(server)->options(), server.coprocessor_jar, InstalledJar(),
                    MappedTables(server.id)};
  call.StartRows();
  for (const Finding& finding : Diagnose(setup, BackendProcess())) {
    call.AddRow({TextField(finding.item), TextField(StatusName(finding.status)),
                 TextField(finding.detail),
                 finding.hint.empty() ? ResultField() : TextField(finding.hint)});
  }
}

HBASE_FDW_FUNCTION(hbase_status) {
  constexpr std::array kRoles = {"master", "backup master", "region server", "dead region server"};
  const std::shared_ptr<Cluster> cluster = ClusterOfCurrentUser(call.server());
  call.StartRows();
  for (const auto& [role, server, load] : cluster->transport().master().ReportServers()) {
    const ServerReport::Load figures = load.value_or(ServerReport::Load{});
    const auto figure = [is_known = load.has_value()](auto value) {
      return is_known ? ResultField(Int64GetDatum(static_cast<int64_t>(value))) : ResultField();
    };
    const auto since_1970 = static_cast<int64_t>(server.start_code * 1000);
    const TimestampTz epoch = CallPostgres([]() noexcept { return time_t_to_timestamptz(0); });
    call.AddRow({TextField(kRoles.at(static_cast<size_t>(role))),
                 TextField(server.address.ToString()), TimestampTzGetDatum(epoch + since_1970),
                 figure(figures.regions), figure(figures.requests_per_second),
                 figure(figures.used_heap_mb), figure(figures.max_heap_mb)});
  }
}

HBASE_FDW_FUNCTION(hbase_statistics) {
  const Server server = call.server();
  const std::shared_ptr<Cluster> cluster = ClusterOfCurrentUser(server);
  call.StartRows();
  for (const auto& [address, page] : ReadServerCounters(*cluster, MappedTables(server.id))) {
    const auto figure = [&figures = page.statistics()](const char* name) {
      return figures.contains(name) ? ResultField(Int64GetDatum(figures.at(name))) : ResultField();
    };
    call.AddRow({TextField(address.ToString()), TextField(PrintableText(page.jar_version())),
                 figure("pages"), figure("refusals"), figure("failures"), figure("running_pages"),
                 figure("waiting_pages"), figure("page_bytes"), figure("rows_from_cache"),
                 figure("rows_from_files"), figure("rows_from_scanner"), figure("cache_hits"),
                 figure("cache_bytes"), figure("cache_limit_bytes")});
  }
}

HBASE_FDW_FUNCTION(hbase_namespaces) {
  const std::shared_ptr<Cluster> cluster = ClusterOfCurrentUser(call.server());
  call.StartRows();
  for (const std::string& name : cluster->transport().master().ListNamespaces()) {
    call.AddRow({TextField(Legible(name))});
  }
}

HBASE_FDW_FUNCTION(hbase_tables) {
  const std::shared_ptr<Cluster> cluster = ClusterOfCurrentUser(call.server());
  call.StartRows();
  for (TableSummary& table : SummarizeTables(*cluster)) {
    if (table.families) std::ranges::transform(*table.families, table.families->begin(), Legible);
    call.AddRow({TextField(Legible(table.name)), BoolGetDatum(table.enabled),
                 TextArrayField(table.families), TextField(table.jar)});
  }
}

HBASE_FDW_FUNCTION(hbase_families) {
  const std::shared_ptr<Cluster> cluster = ClusterOfCurrentUser(call.server());
  TableDescription table = cluster->transport().master().DescribeTable(call.table_name());
  call.StartRows();
  for (const std::string& family : table.families) {
    TableAttributes& settings = table.family_settings[family];
    const auto number = [&](const char* name, int32_t otherwise) {
      return Int32GetDatum(NumberSetting(settings, name, otherwise));
    };
    const auto word = [&](const char* name, const char* otherwise) {
      return AsciiUpper(settings.emplace(name, otherwise).first->second);
    };
    call.AddRow(
        {TextField(Legible(family)), number("VERSIONS", 1), number("MIN_VERSIONS", 0),
         IntervalField(TimeToLive(settings)), TextField(word("KEEP_DELETED_CELLS", "FALSE")),
         TextField(word("COMPRESSION", "NONE")), TextField(word("DATA_BLOCK_ENCODING", "NONE")),
         TextField(word("BLOOMFILTER", "ROW")), number("BLOCKSIZE", 65536),
         BoolGetDatum(word("BLOCKCACHE", "TRUE") == "TRUE"),
         BoolGetDatum(word("IN_MEMORY", "FALSE") == "TRUE"), number("REPLICATION_SCOPE", 0)});
  }
}

HBASE_FDW_FUNCTION(hbase_regions) {
  const std::shared_ptr<Cluster> cluster = ClusterOfCurrentUser(call.server());
  const std::shared_ptr<const RegionMap> map = cluster->CurrentRegions(call.table_name());
  call.StartRows();
  for (const Region& region : map->regions()) {
    call.AddRow({TextField(Printable(region.name, region.name.size())),
                 BytesToDatum(region.keys.start), BytesToDatum(region.keys.stop),
                 region.server ? TextField(region.server->ToString()) : ResultField()});
  }
}

}  // namespace hbase_fdw
