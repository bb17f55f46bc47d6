#include "client/rpc/region_calls.h"

#include <algorithm>
#include <utility>

#include "client/rpc/cell_block.h"
#include "client/rpc/selection_message.h"

namespace hbase_fdw::rpc {
namespace {

using RegionOutcomes = wire::MultiResponse::RegionOutcomes;

std::string DecodeEndpointReply(const Reply& reply) {
  auto response = ParseMessage<wire::ExecServiceResponse>(reply.message);
  return std::move(*response.mutable_value()->mutable_reply()->mutable_payload());
}

// Keeps the rows up to the first failure, which is how a reply that grew too large ends.
RowPage DecodeLookups(Reply reply, const std::vector<std::string>& keys,
                      const CallSubject& subject) {
  const wire::MultiResponse response = ParseMultiResponse(reply, 1);
  const RegionOutcomes& region = response.regions(0);
  if (region.has_exception()) throw TranslateException(region.exception(), subject);
  if (std::cmp_not_equal(region.outcomes_size(), keys.size())) {
    throw MalformedReply("to a batch does not answer for each row");
  }
  RowPage page;
  page.buffers.push_back(std::move(reply.frame));
  for (size_t i = 0; i < keys.size(); ++i) {
    const auto& outcome = region.outcomes(static_cast<int>(i));
    if (outcome.has_exception()) {
      if (i == 0) throw TranslateException(outcome.exception(), subject);
      page.last_key = keys[i - 1];
      break;
    }
    const size_t first_cell = page.cells.size();
    TakeCells(reply.cell_block, outcome.result().cell_count(), page.cells);
    if (outcome.index() != i || !outcome.has_result() || outcome.result().inline_cells_size() > 0 ||
        std::ranges::any_of(std::span(page.cells).subspan(first_cell),
                            [&](const Cell& cell) { return cell.row != keys[i]; })) {
      throw MalformedReply("to a batch does not have the rows that were asked for");
    }
  }
  return page;
}

}  // namespace

wire::MultiResponse ParseMultiResponse(const Reply& reply, size_t regions) {
  auto response = ParseMessage<wire::MultiResponse>(reply.message);
  if (std::cmp_not_equal(response.regions_size(), regions)) {
    throw MalformedReply("to a batch does not answer for each region");
  }
  return response;
}

CallPointer<std::string> StartEndpointCall(ConnectionPool& pool, const Region& region,
                                           std::string payload) {
  wire::ExecServiceRequest request;
  NameRegion(*request.mutable_region(), region);
  wire::ExecServiceRequest::Call& call = *request.mutable_call();
  call.set_row(region.keys.start);
  call.set_service("hbase_fdw.Pages");
  call.set_method("GetPage");
  call.mutable_request()->set_payload(std::move(payload));
  return Then(pool.Start(region, "ExecService", request), DecodeEndpointReply);
}

CallPointer<RowPage> StartLookup(ConnectionPool& pool, const Region& region,
                                 std::vector<std::string> keys, const CellSelection& cells) {
  wire::MultiRequest request;
  wire::MultiRequest::RegionActions& actions = *request.add_regions();
  NameRegion(*actions.mutable_region(), region);
  for (const std::string& key : keys) {
    wire::MultiRequest::Action& action = *actions.add_actions();
    action.set_index(actions.actions_size() - 1);
    action.mutable_get()->set_row(key);
    DescribeSelection(cells, pool.options(), *action.mutable_get());
  }
  return Then(pool.Start(region, "Multi", request),
              [keys = std::move(keys), subject = SubjectOf(region)](Reply reply) {
                return DecodeLookups(std::move(reply), keys, subject);
              });
}

}  // namespace hbase_fdw::rpc
