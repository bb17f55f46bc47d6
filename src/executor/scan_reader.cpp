#include "executor/scan_reader.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "core/wide_rows.h"
#include "pg/guard.h"
#include "pg/session_clusters.h"
#include "pg/settings.h"

extern "C" {
#include <executor/executor.h>
}

namespace hbase_fdw {
namespace {

const ForeignScan* PlanOf(const ForeignScanState* node) {
  return As<ForeignScan>(node->ss.ps.plan);
}

Index RangeIndexOf(const ForeignScan* plan) {
  return plan->scan.scanrelid != 0 ? plan->scan.scanrelid : bms_next_member(plan->fs_relids, -1);
}

}  // namespace

ScanSource::ScanSource(const ForeignScanState* node)
    : spec(ScanSpec::FromList(PlanOf(node)->fdw_private)),
      range_index(RangeIndexOf(PlanOf(node))),
      table(LoadTableMapping(exec_rt_fetch(range_index, node->ss.ps.state)->relid)),
      cluster(ClusterFor(table.server_id, spec.User())),
      names(table.series ? std::make_unique<UidNames>(cluster, *table.series) : nullptr) {}

ScanReader::ScanReader(ForeignScanState* node, const ScanSource& source, const RemoteWork& work,
                       RowDecoder& decoder, RowFilter& filter)
    : source_(source),
      work_(work),
      decoder_(decoder),
      filter_(filter),
      mark_(source.table.hbase_name, node->ss.ps.state),
      plan_builder_(source.spec, work, decoder, node->ss.ps.ps_ExprContext) {
  if (source.names) series_.emplace(*source.names);
  if (source.spec.index != NIL) index_.emplace(source.spec, source.table, decoder, source.cluster);
  if (source.spec.batch_parameter == kNowhere) return;
  CallPostgres([&]() noexcept {
    batches_.emplace(node, source.spec.batch_parameter, source.spec.batch_size);
  });
}

// Returns false if there is no more to read.
bool ScanReader::PlanReads() {
  const bool is_first = !std::exchange(has_started_, true);
  if (!(batches_ ? CallPostgres([&]() noexcept { return batches_->Next(); }) : is_first))
    return false;
  filter_.Restart();

  const ScanSpec& spec = source_.spec;
  ReadRequest request = NewReadRequest(source_.table, plan_builder_.Build(), spec.pushdown);
  if (series_) series_->Prepare(request);
  if (only_keys_) request.ranges = *only_keys_;
  if (const char* why = index_ ? index_->Narrow(request, stage_) : nullptr) {
    statistics_.why_index_was_not_used = why;
  }
  const bool is_lookup = spec.operation == Operation::kLookup &&
                         std::ranges::all_of(request.ranges, &KeyRange::IsSingleKey);
  if (is_lookup && !SummarizesRows(request.plan.mapping())) request.method = ReadMethod::kLookup;
  if (spec.sort_keys == NIL && !spec.finishes_groups) request.rows_wanted = RowsWanted();
  request.require_endpoint = !is_lookup && settings::pushdown == settings::kPushdownRequire &&
                             (spec.conditions != NIL || spec.operation == Operation::kAggregate);
  request.in_order = spec.key_order != KeyOrder::kAny;
  request.reversed = spec.key_order == KeyOrder::kDescending;
  RangeSet ranges = std::exchange(request.ranges, {});
  if (spec.stream_column == InvalidAttrNumber) {
    later_passes_.emplace_back().push_back({std::move(ranges)});
  } else {
    const StreamOrder order{source_.table.Column(spec.stream_column).key_piece.value_or(0),
                            request.reversed, spec.nulls_pass};
    std::ranges::move(StreamsInOrder(source_.table.row_key, request.plan, ranges, order),
                      std::back_inserter(later_passes_));
  }
  request_ = std::move(request);
  return true;
}

std::optional<plan::Page> ScanReader::NextOfPass() {
  if (std::optional<plan::Page> points = series_ ? series_->NextPoints() : std::nullopt) {
    Count(*points);
    return points;
  }
  std::optional<plan::Page> page = pass_ ? pass_->Next() : std::nullopt;
  if (page && series_) {
    series_->Take(*page);
    series_->NameGroups(work_.group_keys, source_.table, decoder_.conceals_data(),
                        *page->mutable_groups());
  }
  return page;
}

std::optional<plan::Page> ScanReader::Next() try {
  while (true) {
    if (std::optional<plan::Page> page = NextOfPass()) return page;
    pass_.reset();
    while (later_passes_.empty()) {
      if (!PlanReads()) return std::nullopt;
    }
    pass_.emplace(source_.cluster, request_, std::move(later_passes_.front()), statistics_.reads,
                  stage_, [this](const plan::Page& page) { Count(page); });
    later_passes_.pop_front();
  }
} catch (const Error& error) {
  if (!source_.spec.conceals_data || error.state() != sqlstate::kProgramLimitExceeded) throw;
  // The detail names a row that the user may not see.
  throw Error(error.state(), error.what(), "", error.hint());
}

void ScanReader::Stop() {
  pass_.reset();
  later_passes_.clear();
  has_started_ = false;
  if (batches_) batches_->Restart();
  if (series_) series_->Stop();
}

void ScanReader::Count(const plan::Page& page) {
  stage_ = Stage::kUnderWay;
  const std::string& handed_back = page.rows().handed_back();
  statistics_.rows_from_cache += page.rows_from_cache();
  statistics_.rows_from_files += page.rows_from_files();
  statistics_.rows_from_scanner += page.rows_from_scanner();
  statistics_.points_read += page.points_read();
  statistics_.histograms_skipped += page.histograms_skipped();
  statistics_.rows_sent += handed_back.size() + page.groups().count();
  if (source_.spec.FiltersRemotely()) {
    statistics_.rows_handed_back += handed_back.size() - std::ranges::count(handed_back, 0);
  }
  if (page.scanner_reason() != plan::Page::SCANNER_REASON_NONE) {
    statistics_.scanner_reasons.emplace(page.scanner_reason(), page.scanner_detail());
  }
}

}  // namespace hbase_fdw
