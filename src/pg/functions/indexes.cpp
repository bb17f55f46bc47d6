// The SQL functions that list, create, verify and drop indexes.
#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "client/admin.h"
#include "client/endpoint.h"
#include "client/entry_tables.h"
#include "client/hbase_version.h"
#include "client/nonce.h"
#include "core/remote_index.h"
#include "pg/datum.h"
#include "pg/functions/function_call.h"
#include "pg/functions/rights.h"
#include "pg/index_catalog.h"
#include "pg/legible_text.h"
#include "pg/messages.h"

extern "C" {
#include <commands/progress.h>
#include <pgstat.h>
}

namespace hbase_fdw {
namespace {

using plan::IndexDefinition;

constexpr size_t kMaxColumns = 8;
constexpr size_t kMaxIndexes = 16;
constexpr std::chrono::seconds kNoticeInterval(10);

// The foreign table that a function is called on, and its HBase table as it is now.
struct IndexedTable {
  IndexedTable(TableMapping mapped, const Server& server)
      : mapping(std::move(mapped)),
        cluster(ClusterOfCurrentUser(server)),
        stored(cluster->transport().master().DescribeTable(mapping.hbase_name)),
        indexes(StoredIndexes(stored)) {}

  [[nodiscard]] const IndexDefinition* Find(const std::string& name) const {
    const auto found = std::ranges::find(indexes, ToUtf8(name), &IndexDefinition::name);
    return found == indexes.end() ? nullptr : &*found;
  }

  [[nodiscard]] const IndexDefinition& Named(const std::string& name) const {
    if (const IndexDefinition* index = Find(name)) return *index;
    throw Error(sqlstate::kUndefinedObject,
                fmt::format(R"(HBase table "{}" has no index "{}")", stored.name, name), "",
                "hbase_indexes() lists them.");
  }

  [[nodiscard]] RemoteIndex Remote(const IndexDefinition& index) const {
    return {cluster, stored.name, index.id()};
  }

  void RequireCoprocessor() const {
    const EndpointCoverage coverage = ProbeEndpoint(*cluster, stored.name);
    if (coverage.IsComplete()) return;
    if (coverage.is_hbase_unsupported) throw UnsupportedHBase(coverage.problem);
    throw Error(sqlstate::kObjectNotInPrerequisiteState,
                fmt::format(R"(HBase table "{}" lacks the coprocessor)", stored.name),
                coverage.HasJarEverywhere() ? "Its jar is of another version of hbase_fdw."
                                            : "It is what keeps an index.",
                "Attach it with hbase_attach_coprocessor().");
  }

  void NotifyOfReopening() const {
    Notify(fmt::format(R"(the regions of HBase table "{}" will reopen)", stored.name));
  }

  TableMapping mapping;
  std::shared_ptr<Cluster> cluster;
  TableDescription stored;
  std::vector<IndexDefinition> indexes;
};

IndexedTable OwnersTable(const FunctionCall& call, bool is_changed) {
  TableMapping mapping = OwnedTable(DatumGetObjectId(call.Argument(0)));
  const Server server = UsableServer(mapping.server_id);
  if (is_changed) {
    call.RefuseIfReadOnly();
    RefuseUnlessUpdatable(server);
    RefuseSystemTable(mapping.hbase_name);
    AnnounceIndexChange(mapping.relation_id);
  }
  return {std::move(mapping), server};
}

IndexDefinition Define(const TableMapping& table, const std::string& name,
                       const std::vector<std::string>& columns) {
  if (columns.empty() || columns.size() > kMaxColumns) {
    throw Error(sqlstate::kInvalidParameterValue,
                fmt::format("an index must have from 1 to {} columns", kMaxColumns), "",
                "Name them in an array, as in '{shop, day}'.");
  }
  IndexDefinition index;
  index.set_format(plan::INDEX_FORMAT_CURRENT);
  index.set_name(ToUtf8(name));
  index.set_id(RandomNonce());
  index.set_table_suffix(EntryTableSuffix(table.hbase_name, index.name()));
  for (const std::string& wanted : columns) {
    const auto column = std::ranges::find(table.columns, wanted, &ColumnMapping::name);
    if (column == table.columns.end()) {
      throw Error(sqlstate::kUndefinedColumn,
                  fmt::format(R"(column "{}" of foreign table "{}" does not exist)", wanted,
                              table.relation_name),
                  "", "Give each name as an element of its own, in the letter case that it has.");
    }
    if (std::ranges::count(columns, wanted) > 1) {
      throw Error(sqlstate::kInvalidParameterValue,
                  fmt::format(R"(column "{}" is named twice)", wanted), "", "Name it once.");
    }
    *index.add_columns() = IndexColumnFor(table, *column);
  }
  return index;
}

void Build(const IndexedTable& table, const IndexDefinition& index) {
  using Clock = std::chrono::steady_clock;
  CallPostgres([&]() noexcept {
    pgstat_progress_start_command(PROGRESS_COMMAND_CREATE_INDEX, table.mapping.relation_id);
    pgstat_progress_update_param(PROGRESS_CREATEIDX_COMMAND,
                                 PROGRESS_CREATEIDX_COMMAND_CREATE_CONCURRENTLY);
  });
  Clock::time_point last_notice = Clock::now();
  table.Remote(index).Build([&](uint64_t rows) {
    pgstat_progress_update_param(PROGRESS_CREATEIDX_TUPLES_DONE, static_cast<int64>(rows));
    if (Clock::now() - last_notice < kNoticeInterval) return;
    last_notice = Clock::now();
    Notify(fmt::format(R"(index "{}": {} rows so far)", Legible(index.name()), rows));
  });
  pgstat_progress_end_command();
}

void CheckNewIndex(const IndexedTable& table, const IndexDefinition& index) {
  if (table.indexes.size() >= kMaxIndexes) {
    throw Error(
        sqlstate::kProgramLimitExceeded,
        fmt::format(R"(HBase table "{}" already has {} indexes)", table.stored.name, kMaxIndexes),
        "Every write waits for each of them.", "Drop one with hbase_drop_index().");
  }
  for (const plan::IndexColumn& column : index.columns()) {
    for (const plan::CellAddress& cell : column.mapping().cells()) {
      if (std::ranges::count(table.stored.families, cell.family()) != 0) continue;
      throw Error(sqlstate::kUndefinedColumn,
                  fmt::format(R"(HBase table "{}" has no family "{}")", table.stored.name,
                              Legible(cell.family())),
                  "", "Add it with hbase_alter_family().");
    }
  }
}

const char* StateName(const IndexedTable& table, const IndexDefinition& index) {
  const plan::IndexState state = table.Remote(index).State();
  if (state == plan::INDEX_READY) {
    const bool is_mapped =
        !index.columns().empty() && ColumnFor(table.mapping, index.columns(0)) != nullptr;
    return is_mapped ? "ready" : "unmapped";
  }
  if (state == plan::INDEX_BUILDING) return "building";
  return state == plan::INDEX_HIDDEN ? "hidden" : "stale";
}

}  // namespace

HBASE_FDW_FUNCTION(hbase_indexes) {
  const TableMapping mapping = ReadableTable(DatumGetObjectId(call.Argument(0)));
  const IndexedTable table(mapping, UsableServer(mapping.server_id));
  ForgetIndexes();
  call.StartRows();
  for (const IndexDefinition& index : table.indexes) {
    std::vector<std::string> columns;
    for (const plan::IndexColumn& indexed : index.columns()) {
      const ColumnMapping* own = ColumnFor(mapping, indexed);
      columns.push_back(own != nullptr ? ToUtf8(own->name) : indexed.name());
    }
    call.AddRow({TextField(index.name()), TextArrayField(columns),
                 TextField(StateName(table, index)),
                 TextField(table.stored.name + index.table_suffix())});
  }
}

HBASE_FDW_FUNCTION(hbase_create_index) {
  const IndexedTable table = OwnersTable(call, /*is_changed=*/true);
  const std::string name = call.Bytes(1);
  const IndexDefinition wanted = Define(table.mapping, name, call.BytesArray(2));
  table.RequireCoprocessor();
  const IndexDefinition* begun = table.Find(name);
  if (begun == nullptr) {
    CheckNewIndex(table, wanted);
    table.NotifyOfReopening();
    AddIndex(*table.cluster, table.stored, wanted);
    Build(table, wanted);
  } else if (!std::ranges::equal(begun->columns(), wanted.columns(), DecodeAlike)) {
    throw Error(
        sqlstate::kDuplicateObject,
        fmt::format(R"(HBase table "{}" already has an index "{}")", table.stored.name, name),
        "It is on other columns, or they decode otherwise.",
        "Choose another name, or drop it with hbase_drop_index().");
  } else if (table.Remote(*begun).State() == plan::INDEX_READY) {
    Notify(fmt::format(R"(index "{}" already exists, skipping)", name));
  } else {
    CreateEntryTable(*table.cluster, table.stored, *begun);
    Build(table, *begun);
  }
}

HBASE_FDW_FUNCTION(hbase_drop_index) {
  const IndexedTable table = OwnersTable(call, /*is_changed=*/true);
  const IndexDefinition& index = table.Named(call.Bytes(1));
  table.NotifyOfReopening();
  RemoveIndex(*table.cluster, table.stored.name, index);
}

HBASE_FDW_FUNCTION(hbase_verify_index) {
  const bool repairs = DatumGetBool(call.Argument(2));
  const IndexedTable table = OwnersTable(call, repairs);
  const IndexDefinition& index = table.Named(call.Bytes(1));
  table.RequireCoprocessor();
  if (repairs) CreateEntryTable(*table.cluster, table.stored, index);
  call.StartRows();
  const auto report = [&](std::string_view key, const char* problem) {
    call.AddRow({BytesToDatum(key), TextField(problem)});
  };
  const RemoteIndex remote = table.Remote(index);
  bool is_whole = true;
  remote.FindMissing([&](std::string_view key) {
    is_whole = false;
    report(key, "missing");
  });
  if (repairs && (!is_whole || remote.State() != plan::INDEX_READY)) Build(table, index);
  remote.FindSpare(table.stored.name + index.table_suffix(), repairs,
                   [&](std::string_view key) { report(key, "spare"); });
}

}  // namespace hbase_fdw
