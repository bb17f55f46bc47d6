#include "core/plain_reader.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "client/narrow_lookup.h"
#include "core/wide_rows.h"

namespace hbase_fdw {
namespace {

constexpr size_t kAssumedRowBytes = 64U << 10U;
// A read must not push other users' blocks out of the cache, so only its first pages go into it.
constexpr int kCachingScans = 8;

KeyRange SpanOf(const RangeQueue& ranges, bool reversed) {
  const KeyRange& first = ranges.front();
  const KeyRange& last = ranges.ranges().back();
  return reversed ? KeyRange{last.start, first.stop} : KeyRange{first.start, last.stop};
}

PlainSelections SelectionsFor(Cluster& cluster, const ReadRequest& request, Stage stage) {
  if (!request.allow_filters) return SelectCells(request.plan, FilterUse::kNone);
  // A sample must count the rows that it leaves out, which a gateway does not.
  const bool needs_every_row = request.plan.has_sample() && cluster.options().thrift;
  return SelectCells(request.plan, needs_every_row || cluster.HasVisibilityLabels(stage)
                                       ? FilterUse::kCellByCell
                                       : FilterUse::kAll);
}

}  // namespace

PlainReader::PlainReader(Cluster& cluster, const ReadRequest& request, Stage stage)
    : transport_(cluster.transport()),
      request_(request),
      selections_(SelectionsFor(cluster, request, stage)),
      builder_(request.plan.mapping(), selections_.local_probability),
      expected_row_bytes_(kAssumedRowBytes),
      caching_scans_left_(
          request.plan.has_sample() || selections_.scan_drops_rows ? 0 : kCachingScans) {}

bool PlainReader::IsLookup(const KeyRange& range) const {
  // HBase refuses a Get of the empty key, and never answers one in pieces.
  return range.IsSingleKey() && !range.start.empty() && !request_.plan.has_sample() &&
         request_.plan.mapping().cell_versions() == 0 && !SummarizesRows(request_.plan.mapping());
}

size_t PlainReader::RangesPerCall(const RangeQueue& ranges, const PageOrder& order) const {
  const auto count_while = [&](size_t limit, auto joins) {
    size_t count = 1;
    limit = std::min({limit, ranges.ranges().size(), kMaxRangesPerCall});
    while (count < limit && joins(ranges.ranges()[count])) ++count;
    return count;
  };
  if (IsLookup(ranges.front())) {
    return count_while(std::min<size_t>(order.rows, order.bytes / expected_row_bytes_),
                       [&](const KeyRange& range) { return IsLookup(range); });
  }
  // A sample would count the row after each range. Backwards, HBase's seeking has lost rows.
  const auto starts_with_key = [](const KeyRange& range) { return LowBound(range).inclusive; };
  if (!request_.allow_filters || request_.reversed || request_.plan.has_sample() ||
      !starts_with_key(ranges.front())) {
    return 1;
  }
  return count_while(kMaxRangesPerCall, starts_with_key);
}

CallPointer<PageReply> PlainReader::Start(const Region& region, const RangeQueue& ranges,
                                          const PageOrder& order) {
  auto call =
      IsLookup(ranges.front()) ? StartLookups(region, ranges) : StartScan(region, ranges, order);
  auto fetch = Catch(std::move(call), [this](const CallError& failure) -> RowPage {
    // The rows may have become too large for so many.
    expected_row_bytes_ = std::max(expected_row_bytes_, kAssumedRowBytes);
    throw CallError(failure);
  });
  return Then(std::move(fetch), [this, span = SpanOf(ranges, request_.reversed),
                                 after = order.resume_after](RowPage rows) {
    MapLimit(request_.table, request_.plan.mapping()).Charge(rows.cells);
    plan::Page page = builder_.Build(rows, span, request_.reversed, after);
    NoteSize(rows,
             rows.rows_examined ? page.rows().keys().lengths_size() : page.rows_from_scanner());
    return PageReply{std::move(page), std::move(rows.scanner)};
  });
}

CallPointer<RowPage> PlainReader::StartLookups(const Region& region, const RangeQueue& ranges) {
  std::vector<std::string> keys;
  for (const KeyRange& range : ranges.ranges()) keys.push_back(range.start);
  if (!selections_.named_cells) {
    return transport_.StartLookup(region, std::move(keys), selections_.lookup);
  }
  return StartNarrowLookup(transport_, region, std::move(keys), *selections_.named_cells,
                           selections_.lookup);
}

CallPointer<RowPage> PlainReader::StartScan(const Region& region, const RangeQueue& ranges,
                                            const PageOrder& order) {
  ScanOptions options;
  options.range = SpanOf(ranges, request_.reversed);
  options.reversed = request_.reversed;
  options.cells = selections_.scan;
  if (ranges.ranges().size() > 1) {
    const std::vector<KeyRange> all(ranges.ranges().begin(), ranges.ranges().end());
    std::vector<Filter> members = {filters::RowsIn(all)};
    if (options.cells.filter) members.push_back(*options.cells.filter);
    options.cells.filter = filters::AllOf(std::move(members));
  }
  options.max_rows = order.rows;
  options.max_bytes = order.bytes;
  options.expected_row_bytes = expected_row_bytes_;
  options.cache_blocks = !order.is_long_read && caching_scans_left_ > 0;
  if (options.cache_blocks) --caching_scans_left_;
  options.counts_rows = selections_.scan_drops_rows;
  options.splits_rows = request_.plan.mapping().cell_versions() > 0;
  if (!options.splits_rows) {
    const plan::Mapping& mapping = request_.plan.mapping();
    options.on_more_cells = [&mapping, limit = MapLimit(request_.table, mapping)](
                                RowPage& page, size_t first) mutable {
      limit.Charge(std::span(page.cells).subspan(first));
      DropUnusedCells(mapping, page, first);
    };
  }
  if (const auto& after = order.resume_after; after && options.splits_rows) {
    options.after = {after->family(), after->qualifier(), after->timestamp()};
    options.scanner = order.scanner;
  }
  return transport_.StartScan(region, std::move(options));
}

void PlainReader::NoteSize(const RowPage& rows, size_t row_count) {
  size_t bytes = 0;
  for (const Cell& cell : rows.cells) {
    bytes += sizeof(Cell) + cell.row.size() + cell.qualifier.size() + cell.value.size();
  }
  // It rises at once, but falls by steps.
  expected_row_bytes_ =
      std::max({bytes / std::max<size_t>(row_count, 1), expected_row_bytes_ / 2, sizeof(Cell)});
}

}  // namespace hbase_fdw
