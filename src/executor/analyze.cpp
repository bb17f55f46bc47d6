#include "executor/analyze.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <span>

#include "core/page_scheduler.h"
#include "executor/row_decoder.h"
#include "executor/table_access.h"
#include "pg/guard.h"
#include "pg/server.h"
#include "pg/settings.h"

extern "C" {
#include <access/htup_details.h>
#include <commands/vacuum.h>
#include <utils/memutils.h>
}

namespace hbase_fdw {
namespace {

// PostgreSQL shares a partitioned table's sample out by pages, as many as a heap would take.
constexpr double kRowsPerPage = 60;

// From the count to the sampling, which PostgreSQL calls with nothing in between to carry it.
std::map<Oid, uint64_t>& CountedRows() {
  static std::map<Oid, uint64_t> rows;
  return rows;
}

// Calls `take` with each page, until it returns false.
template <class F>
void ReadSample(Relation relation, const TableMapping& table, const RowDecoder& decoder,
                double probability, F take) {
  plan::Plan sample;
  *sample.mutable_mapping() = decoder.mapping();
  sample.mutable_sample()->set_probability(probability);
  ReadStatistics statistics;
  PageScheduler pages(
      ClusterFor(table.server_id, relation->rd_rel->relowner),
      NewReadRequest(table, std::move(sample), settings::pushdown != settings::kPushdownOff),
      statistics);
  for (auto page = pages.Next(); page && take(*page);) page = pages.Next();
}

uint64_t CountRows(Relation relation) {
  const TableMapping table = LoadTableMapping(RelationGetRelid(relation));
  uint64_t rows = 0;
  ReadSample(relation, table, RowDecoder(table, false), 0, [&](const plan::Page& page) {
    rows += page.rows_from_files() + page.rows_from_scanner();
    return true;
  });
  return rows;
}

// Aims a little low, since the last regions would miss their turn if the sample filled early.
double Probability(double wanted, double rows) {
  if (rows <= wanted) return 1;
  return std::max(wanted - 3 * std::sqrt(wanted), wanted / 2) / rows;
}

size_t FillSample(Relation relation, double total_rows, std::span<HeapTuple> sample) {
  const TableMapping table = LoadTableMapping(RelationGetRelid(relation));
  if (table.sample_rows) sample = sample.first(std::min<size_t>(sample.size(), *table.sample_rows));
  RowDecoder decoder(table, false);
  const ColumnSet columns = decoder.UseAll();
  MemoryContext results = CurrentMemoryContext;
  MemoryContext scratch = nullptr;
  TupleTableSlot* slot = CallPostgres([&]() noexcept {
    scratch =
        AllocSetContextCreateInternal(results, "hbase_fdw sample row", ALLOCSET_DEFAULT_SIZES);
    return MakeSingleTupleTableSlot(RelationGetDescr(relation), &TTSOpsVirtual);
  });

  size_t taken = 0;
  const double probability = Probability(static_cast<double>(sample.size()), total_rows);
  ReadSample(relation, table, decoder, probability, [&](const plan::Page& page) {
    const PageRows rows = decoder.RowsOf(page);
    for (size_t row = 0; row < rows.size() && taken < sample.size(); ++row) {
      MemoryContextSwitchTo(scratch);
      decoder.Begin(rows, row, slot);
      decoder.Decode(columns);
      MemoryContextSwitchTo(results);
      sample[taken++] = CallPostgres([&]() noexcept {
        vacuum_delay_point();
        HeapTuple tuple = ExecCopySlotHeapTuple(slot);
        MemoryContextReset(scratch);
        return tuple;
      });
    }
    return taken < sample.size();
  });
  CallPostgres([&]() noexcept { ExecDropSingleTupleTableSlot(slot); });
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
  const uint64_t rows =
      EnterCpp([&] { return CountedRows()[RelationGetRelid(relation)] = CountRows(relation); });
  *pages = static_cast<BlockNumber>(
      std::clamp<double>(static_cast<double>(rows) / kRowsPerPage, 1, PG_INT32_MAX));
  *acquire = AcquireSample;
  return true;
}

}  // namespace hbase_fdw
