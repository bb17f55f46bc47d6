#include "core/page_source.h"

#include <algorithm>

#include "client/endpoint.h"
#include "client/page_request.h"

namespace hbase_fdw {
namespace {

void SetBound(plan::Bound& target, KeyBound bound) {
  target.set_row(std::string(bound.row));
  target.set_inclusive(bound.inclusive);
}

}  // namespace

PageSource::PageSource(Cluster& cluster, const SharedRequest& shared)
    : cluster_(cluster), request_(shared.request), serialized_plan_(shared.serialized_plan) {}

size_t PageSource::RangesPerCall(const RangeQueue& ranges, const PageOrder& order, Stage stage) {
  size_t limit = kMaxRangesPerCall;
  if (!order.use_endpoint) {
    if (!plain_reader_) plain_reader_.emplace(cluster_, request_, stage);
    limit = plain_reader_->RangesPerCall(ranges, order);
  }
  size_t count = 0;
  size_t bytes = 0;
  for (const KeyRange& range : ranges.ranges()) {
    bytes += range.start.size() + range.stop.size();
    if (count == limit || bytes > kMaxRangeBytesPerCall) break;
    ++count;
  }
  return std::max<size_t>(count, 1);
}

CallPointer<PageReply> PageSource::Start(const Region& region, const RangeQueue& ranges,
                                         const PageOrder& order) {
  if (plain_reader_ && !order.use_endpoint) return plain_reader_->Start(region, ranges, order);
  return Then(cluster_.transport().StartEndpointCall(region, EncodeRequest(ranges, order)),
              [region](const std::string& reply) {
                return PageReply{ParsePage(reply, region), std::nullopt};
              });
}

std::string PageSource::EncodeRequest(const RangeQueue& ranges, const PageOrder& order) const {
  plan::PageRequest request = NewPageRequest();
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
      cluster_.options().call_timeout.count() / 4, 1, std::max(request_.page_milliseconds, 1U))));
  request.mutable_budget()->set_bytes(order.bytes);
  request.mutable_budget()->set_rows(order.rows);
  request.set_milliseconds_waited(static_cast<uint32_t>(order.time_waited.count()));
  request.set_allow_file_reader(request_.allow_file_reader);
  request.set_allow_column_cache(request_.allow_column_cache);
  for (const std::string& label : cluster_.options().authorizations)
    request.add_authorizations(label);
  if (order.resume_after) *request.mutable_resume_after() = *order.resume_after;
  return request.SerializeAsString();
}

}  // namespace hbase_fdw
