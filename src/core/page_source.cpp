#include "core/page_source.h"

#include <algorithm>
#include <span>
#include <string_view>
#include <utility>

#include "client/endpoint.h"

namespace hbase_fdw {
namespace {

// What a page leaves unread is sent again, so requests are kept small.
constexpr size_t kMaxRangesPerCall = 1000;
constexpr size_t kMaxRangeBytesPerCall = 256U << 10U;
constexpr size_t kAssumedRowBytes = 64U << 10U;

void SetBound(plan::Bound& target, KeyBound bound) {
  target.set_row(std::string(bound.row));
  target.set_inclusive(bound.inclusive);
}

void Append(plan::Strings& strings, std::string_view value) {
  strings.add_lengths(static_cast<int32_t>(value.size()));
  strings.mutable_data()->append(value);
}

void AppendRow(plan::Rows& rows, const plan::Mapping& mapping, std::span<const Cell> cells) {
  Append(*rows.mutable_keys(), cells.front().row);
  rows.mutable_handed_back()->push_back(1);
  for (int i = 0; i < mapping.cells_size(); ++i) {
    const plan::CellAddress& address = mapping.cells(i);
    const auto cell = std::ranges::find_if(cells, [&](const Cell& candidate) {
      return candidate.qualifier == address.qualifier() && candidate.family == address.family();
    });
    if (cell == cells.end()) {
      rows.mutable_cells(i)->add_lengths(-1);
    } else {
      Append(*rows.mutable_cells(i), cell->value);
    }
  }
}

// Removes the cells of the first row, and returns them.
std::span<const Cell> TakeRow(std::span<const Cell>& cells) {
  const auto end =
      std::ranges::find_if(cells, [&](const Cell& cell) { return cell.row != cells.front().row; });
  const std::span<const Cell> row(cells.begin(), end);
  cells = cells.subspan(row.size());
  return row;
}

size_t BytesInReply(std::span<const Cell> cells) {
  size_t bytes = 0;
  for (const Cell& cell : cells) {
    bytes += sizeof(Cell) + cell.row.size() + cell.qualifier.size() + cell.value.size();
  }
  return bytes;
}

}  // namespace

PageSource::PageSource(Transport& transport, const ReadRequest& request)
    : transport_(transport),
      request_(request),
      serialized_plan_(request.plan.SerializeAsString()),
      families_(request.plan.mapping().families().begin(), request.plan.mapping().families().end()),
      expected_row_bytes_(kAssumedRowBytes) {}

bool PageSource::IsLookup(const KeyRange& range) const {
  // HBase refuses a Get of the empty key.
  return range.IsSingleKey() && !range.start.empty() && !request_.plan.has_sample();
}

size_t PageSource::RangesPerCall(const RangeQueue& ranges, const PageOrder& order) const {
  size_t limit = kMaxRangesPerCall;
  if (!order.use_endpoint) {
    limit = std::min<size_t>({limit, order.rows, order.bytes / expected_row_bytes_});
  }
  size_t count = 0;
  size_t bytes = 0;
  for (const KeyRange& range : ranges.ranges()) {
    bytes += range.start.size() + range.stop.size();
    if (count == limit || bytes > kMaxRangeBytesPerCall) break;
    if (!order.use_endpoint && !IsLookup(range)) break;
    ++count;
  }
  return std::max<size_t>(count, 1);
}

CallPointer<plan::Page> PageSource::Start(const Region& region, const RangeQueue& ranges,
                                          const PageOrder& order) {
  if (order.use_endpoint) {
    return Then(transport_.StartEndpointCall(region, EncodeRequest(ranges, order)),
                [region](const std::string& reply) { return ParsePage(reply, region); });
  }
  const KeyRange& first = ranges.front();
  const KeyRange& last = ranges.ranges().back();
  KeyRange span =
      request_.reversed ? KeyRange{last.start, first.stop} : KeyRange{first.start, last.stop};
  return Then(StartPlainRead(region, ranges, order),
              [this, span = std::move(span)](const RowPage& rows) { return ToPage(rows, span); });
}

std::string PageSource::EncodeRequest(const RangeQueue& ranges, const PageOrder& order) const {
  plan::PageRequest request;
  request.set_protocol_version(plan::PROTOCOL_VERSION_CURRENT);
  request.set_plan(serialized_plan_);
  for (const KeyRange& range : ranges.ranges()) {
    plan::KeyRange& bounds = *request.add_ranges();
    if (!range.start.empty()) SetBound(*bounds.mutable_low(), LowBound(range));
    if (!range.stop.empty()) SetBound(*bounds.mutable_high(), HighBound(range));
  }
  if (request_.reversed) {
    std::reverse(request.mutable_ranges()->pointer_begin(),
                 request.mutable_ranges()->pointer_end());
  }
  request.set_reversed(request_.reversed);
  request.mutable_budget()->set_milliseconds(static_cast<uint32_t>(std::clamp<int64_t>(
      // A page that takes all of call_timeout could never arrive.
      transport_.options().call_timeout.count() / 4, 1, std::max(request_.page_milliseconds, 1U))));
  request.mutable_budget()->set_bytes(order.bytes);
  request.mutable_budget()->set_rows(order.rows);
  request.set_allow_file_reader(request_.allow_file_reader);
  return request.SerializeAsString();
}

CallPointer<RowPage> PageSource::StartPlainRead(const Region& region, const RangeQueue& ranges,
                                                const PageOrder& order) {
  if (IsLookup(ranges.front())) {
    std::vector<std::string> keys;
    for (const KeyRange& range : ranges.ranges()) keys.push_back(range.start);
    return transport_.StartLookup(region, std::move(keys), families_);
  }
  ScanOptions options;
  options.range = ranges.front();
  options.reversed = request_.reversed;
  options.families = families_;
  options.max_rows = order.rows;
  options.max_bytes = order.bytes;
  // A long read must not push other users' blocks out of the cache.
  options.cache_blocks = !order.is_long_read && !request_.plan.has_sample();
  if (request_.plan.has_sample()) {
    options.sample_chance = static_cast<float>(request_.plan.sample().probability());
  }
  return transport_.StartScan(region, std::move(options));
}

plan::Page PageSource::ToPage(const RowPage& rows, const KeyRange& span) {
  const plan::Mapping& mapping = request_.plan.mapping();
  plan::Page page;
  page.set_status(plan::Page::OK);
  plan::Rows& columns = *page.mutable_rows();
  for (int i = 0; i < mapping.cells_size(); ++i) columns.add_cells();

  std::string_view previous;
  for (std::span<const Cell> rest = rows.cells; !rest.empty();) {
    const std::span<const Cell> cells = TakeRow(rest);
    const std::string_view key = cells.front().row;
    if (!span.Contains(key) || (!previous.empty() && (key < previous) != request_.reversed)) {
      throw MalformedReply("has a row that is out of order or was not asked for");
    }
    previous = key;
    AppendRow(columns, mapping, cells);
  }
  // It rises at once, but falls by steps.
  const size_t row_bytes = BytesInReply(rows.cells) / std::max(columns.keys().lengths_size(), 1);
  expected_row_bytes_ = std::max({row_bytes, expected_row_bytes_ / 2, sizeof(Cell)});
  page.set_rows_from_scanner(rows.rows_sampled_from.value_or(columns.keys().lengths_size()));
  if (rows.last_key) SetBound(*page.mutable_resume(), {*rows.last_key, false});
  return page;
}

}  // namespace hbase_fdw
