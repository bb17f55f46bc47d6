#include "executor/analyze.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <span>

#include "core/page_scheduler.h"
#include "executor/opentsdb/series_reader.h"
#include "executor/row_decoder.h"
#include "executor/sample_slot.h"
#include "executor/table_access.h"
#include "executor/table_check.h"
#include "pg/guard.h"
#include "pg/messages.h"
#include "pg/session_clusters.h"
#include "pg/settings.h"
#include "pg/versions.h"

extern "C" {
#include <access/htup_details.h>
#include <utils/acl.h>
}

namespace hbase_fdw {
namespace {

// PostgreSQL shares a partitioned table's sample out by pages, as many as a heap would take.
constexpr double kRowsPerPage = 60;
// A row with a jsonb map may be of any size.
constexpr size_t kMaxSampleBytes = 256U << 20U;

// From the count to the sampling, which PostgreSQL calls with nothing in between to carry it.
std::map<Oid, uint64_t>& CountedRows() {
  static std::map<Oid, uint64_t> rows;
  return rows;
}

std::shared_ptr<Cluster> OwnersCluster(Relation relation, const TableMapping& table) {
  return ClusterFor(table.server_id, relation->rd_rel->relowner);
}

// The owner of a database, or of a partition's parent, may analyze what it may not read.
bool ConcealsData(const TableMapping& table) {
  return CallPostgres([&]() noexcept {
    const Oid user = GetOuterUserId();
    return pg_class_aclcheck(table.relation_id, user, ACL_SELECT) != ACLCHECK_OK ||
           MayUseServer(table.server_id, user) != ACLCHECK_OK;
  });
}

// Calls `take` with each page, until it returns false.
template <class F>
void ReadSample(Relation relation, const TableMapping& table, const RowDecoder& decoder,
                double probability, F take) {
  plan::Plan sample;
  *sample.mutable_mapping() = decoder.mapping();
  // Otherwise regions would hand back every bad row, and those would crowd the sample.
  sample.mutable_mapping()->set_on_error(plan::ON_ERROR_STOP);
  sample.mutable_sample()->set_probability(probability);
  const std::shared_ptr<Cluster> cluster = OwnersCluster(relation, table);
  ReadRequest request =
      NewReadRequest(table, std::move(sample), settings::pushdown != settings::kPushdownOff);
  std::optional<SeriesReader> series;
  if (decoder.names() != nullptr) series.emplace(*decoder.names()).Prepare(request);
  ReadStatistics statistics;
  PageScheduler pages(cluster, std::move(request), statistics);
  const auto next = [&] {
    std::optional<plan::Page> page = series ? series->NextPoints() : std::nullopt;
    if (!page) page = pages.Next();
    if (page && series) series->Take(*page);
    return page;
  };
  for (auto page = next(); page && take(*page);) page = next();
}

std::unique_ptr<UidNames> OwnersNames(Relation relation, const TableMapping& table) {
  return table.series ? std::make_unique<UidNames>(OwnersCluster(relation, table), *table.series)
                      : nullptr;
}

uint64_t CountRows(Relation relation, const TableMapping& table) {
  uint64_t rows = 0;
  const std::unique_ptr<UidNames> names = OwnersNames(relation, table);
  ReadSample(relation, table, RowDecoder(table, true, names.get()), 0, [&](const plan::Page& page) {
    rows += table.series
                ? page.points_read()
                : page.rows_from_cache() + page.rows_from_files() + page.rows_from_scanner();
    return true;
  });
  return rows;
}

void WarnOfProblems(Relation relation, const TableMapping& table) {
  const bool conceals_data = ConcealsData(table);
  // The owner's HBase identity may see cells that the table is defined to keep from its readers.
  const bool looks_elsewhere = CallPostgres(
      [&]() noexcept { return has_privs_of_role(GetOuterUserId(), relation->rd_rel->relowner); });
  for (const TableProblem& problem :
       CheckTable(table, OwnersCluster(relation, table), looks_elsewhere)) {
    Warn(problem.message, conceals_data ? "" : problem.detail, conceals_data ? "" : problem.hint);
  }
}

// Aims a little low, since the last regions would miss their turn if the sample filled early.
double Probability(double wanted, double rows) {
  if (rows <= wanted) return 1;
  return std::max(wanted - 3 * std::sqrt(wanted), wanted / 2) / rows;
}

// Takes the share of rows that on_error ignores out of `total_rows`.
size_t FillSample(Relation relation, double& total_rows, std::span<HeapTuple> sample) {
  TableMapping table = LoadTableMapping(RelationGetRelid(relation));
  if (table.sample_rows) sample = sample.first(std::min<size_t>(sample.size(), *table.sample_rows));
  // A bad cell fails only the queries that read it, and the others need statistics.
  if (table.on_error == plan::ON_ERROR_STOP) table.on_error = plan::ON_ERROR_SET_NULL;
  if (table.series && table.series->layout.series.duplicates() == plan::Series::REFUSE) {
    table.series->layout.series.set_duplicates(plan::Series::NEWEST);
  }
  const std::unique_ptr<UidNames> names = OwnersNames(relation, table);
  RowDecoder decoder(table, ConcealsData(table), names.get());
  const ColumnSet columns = decoder.UseAll();
  const SampleSlot slot(table.relation_id);

  size_t read = 0;
  size_t taken = 0;
  size_t bytes = 0;
  const auto has_room = [&] { return taken < sample.size() && bytes < kMaxSampleBytes; };
  const double probability = Probability(static_cast<double>(sample.size()), total_rows);
  ReadSample(relation, table, decoder, probability, [&](const plan::Page& page) {
    const PageRows rows = decoder.RowsOf(page);
    for (size_t row = 0; row < rows.size() && has_room(); ++row, ++read) {
      bool is_kept = false;
      slot.Fill([&] {
        decoder.Begin(rows, row, slot.get());
        is_kept = decoder.Finish(columns);
      });
      if (!is_kept) continue;
      sample[taken] = CallPostgres([&]() noexcept {
        PauseAnalyzeIfAsked();
        return ExecCopySlotHeapTuple(slot.get());
      });
      bytes += sample[taken++]->t_len;
    }
    return has_room();
  });
  decoder.ReportBadRows();
  if (taken < read) {
    total_rows = std::round(total_rows * static_cast<double>(taken) / static_cast<double>(read));
  }
  return taken;
}

int AcquireSample(Relation relation, int log_level, HeapTuple* sample, int wanted,
                  double* total_rows, double* dead_rows) noexcept {
  const int taken = EnterCpp([&] {
    *total_rows = static_cast<double>(CountedRows()[RelationGetRelid(relation)]);
    return static_cast<int>(FillSample(relation, *total_rows, std::span(sample, wanted)));
  });
  *dead_rows = 0;
  ereport(log_level, errmsg("\"%s\": table contains %.0f rows, %d rows in sample",
                            RelationGetRelationName(relation), *total_rows, taken));
  return taken;
}

}  // namespace

bool AnalyzeForeignTable(Relation relation, AcquireSampleRowsFunc* acquire,
                         BlockNumber* pages) noexcept {
  const uint64_t rows = EnterCpp([&] {
    const TableMapping table = LoadTableMapping(RelationGetRelid(relation));
    const uint64_t counted = CountedRows()[table.relation_id] = CountRows(relation, table);
    WarnOfProblems(relation, table);
    return counted;
  });
  *pages = static_cast<BlockNumber>(
      std::clamp<double>(static_cast<double>(rows) / kRowsPerPage, 1, PG_INT32_MAX));
  *acquire = AcquireSample;
  return true;
}

}  // namespace hbase_fdw
