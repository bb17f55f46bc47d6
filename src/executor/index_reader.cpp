#include "executor/index_reader.h"

#include <algorithm>
#include <utility>

#include "core/index_ranges.h"
#include "pg/index_catalog.h"

extern "C" {
#include <miscadmin.h>
}

namespace hbase_fdw {
namespace {

constexpr size_t kLeastKeyMemoryBytes = 32U << 20U;

const char* WhyUnusable(plan::IndexState state) {
  switch (state) {
    case plan::INDEX_BUILDING:
      return "It is being built. If that was interrupted, run hbase_create_index again.";
    case plan::INDEX_HIDDEN:
      return "HBase checks this user's rights cell by cell. Grant READ on the table or its "
             "families.";
    case plan::INDEX_DROPPED:
      return "It has been dropped.";
    default:
      return "Rows may have bypassed it. Run hbase_verify_index with repair => true.";
  }
}

IndexColumnPlaces PlacesOf(const List* columns, const RowFields& fields) {
  IndexColumnPlaces places(list_length(columns));
  for (int place = 0; place < fields.mapping().columns_size(); ++place) {
    for (int i = 0; i < list_length(columns); ++i) {
      if (fields[place].column->number == list_nth_int(columns, i)) places[i] = place;
    }
  }
  return places;
}

}  // namespace

IndexReader::IndexReader(const ScanSpec& spec, const TableMapping& table, const RowFields& fields,
                         std::shared_ptr<Cluster> cluster)
    : spec_(spec), fields_(fields), index_(std::move(cluster), table.hbase_name, spec.IndexId()) {}

const char* IndexReader::Narrow(ReadRequest& request, Stage stage) {
  if (request.ranges.empty()) return nullptr;
  std::optional<RangeSet> entries =
      EntryRangesFor(PlacesOf(spec_.index_columns, fields_), request.plan);
  if (!entries) return "The conditions' values do not limit its first column.";
  if (!state_) state_ = index_.StateOfRegions();
  RemoteIndex::Lookup found{*state_};
  if (found.state == plan::INDEX_READY) {
    const size_t memory = std::max(kLeastKeyMemoryBytes, static_cast<size_t>(work_mem) * 1024);
    found = index_.LookUp(std::move(*entries), memory, stage);
    state_ = found.state;
  }
  if (found.state != plan::INDEX_READY) {
    ForgetIndexes();
    return WhyUnusable(found.state);
  }
  if (!found.keys) return "It had too many entries for the conditions, or was slow. Run ANALYZE.";
  request.ranges = Intersection(request.ranges, *found.keys);
  // Decoding a whole chunk for the sake of one row would cost more than it could save.
  request.allow_column_cache = false;
  return nullptr;
}

}  // namespace hbase_fdw
