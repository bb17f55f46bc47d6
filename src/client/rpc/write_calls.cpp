#include "client/rpc/write_calls.h"

#include <algorithm>
#include <utility>

#include "client/bytes.h"
#include "client/row_condition.h"
#include "client/rpc/cell_block.h"
#include "client/rpc/region_calls.h"

namespace hbase_fdw::rpc {
namespace {

using RegionActions = wire::MultiRequest::RegionActions;

// What the reply must answer for.
struct Asked {
  size_t actions;
  bool is_conditional;
};

void DescribeCondition(const std::string& key, const RowCondition& condition,
                       wire::Condition& message) {
  message.set_row(key);
  if (condition.version) {
    message.mutable_time_range()->set_from(*condition.version);
    message.mutable_time_range()->set_to(*condition.version + 1);
  }
  const ExpectedCell* only = OnlyCellOf(condition);
  if (only == nullptr) {
    filters::Describe(FilterOf(condition), *message.mutable_filter());
    return;
  }
  message.set_family(only->family);
  message.set_qualifier(only->qualifier);
  message.set_comparison(wire::Comparison::EQUAL);
  filters::Describe(filters::BytesComparator(only->value.value_or("")),
                    *message.mutable_comparator());
}

// Of the row's puts, or of its deletes, if it has any.
void AddMutation(const RowWrite& row, bool puts, RegionActions& actions, std::string& cell_block) {
  int32_t count = 0;
  for (const CellWrite& cell : row.cells) {
    if (cell.IsPut() != puts) continue;
    const int64_t timestamp = cell.timestamp.value_or(kLatestTimestamp);
    AppendCell(cell_block, {row.key, cell.family, cell.qualifier, cell.value, timestamp},
               cell.action);
    ++count;
  }
  if (count == 0) return;
  wire::MultiRequest::Action& action = *actions.add_actions();
  action.set_index(actions.actions_size() - 1);
  wire::Mutation& mutation = *action.mutable_mutation();
  mutation.set_row(row.key);
  mutation.set_type(puts ? wire::Mutation::PUT : wire::Mutation::DELETE);
  mutation.set_cell_count(count);
  if (puts && row.time_to_live) {
    wire::Pair& attribute = *mutation.add_attributes();
    attribute.set_name("_ttl");
    AppendBigEndian<int64_t>(*attribute.mutable_value(), row.time_to_live->count());
  }
}

WriteOutcome OutcomeOf(const wire::MultiResponse::RegionOutcomes& region, Asked asked,
                       const CallSubject& subject) {
  // Unless they are conditional, other rows may have been written.
  const auto failure = [&](const wire::Exception& exception) {
    const CallError error = TranslateException(exception, subject);
    const bool any_written = std::ranges::any_of(
        region.outcomes(), [](const auto& outcome) { return !outcome.has_exception(); });
    // If a region fails in the middle of a batch, HBase reports every row as failed.
    const bool may_be_partial = !region.has_exception() && !asked.is_conditional &&
                                asked.actions > 1 && error.remedy() != Remedy::kGiveUp;
    return WriteOutcome{
        error.WithNoEffect(error.had_no_effect() && !any_written && !may_be_partial)};
  };
  if (region.has_exception()) return failure(region.exception());
  std::vector<bool> acknowledged(asked.actions);
  for (const auto& outcome : region.outcomes()) {
    if (outcome.has_exception()) return failure(outcome.exception());
    if (outcome.index() < asked.actions) acknowledged[outcome.index()] = true;
  }
  if (std::cmp_not_equal(std::ranges::count(acknowledged, true), asked.actions) ||
      (asked.is_conditional && !region.has_condition_held())) {
    return {MalformedReply("to a batch does not answer for each row")};
  }
  return {std::nullopt, !asked.is_conditional || region.condition_held()};
}

int64_t DecodeCounter(Reply reply) {
  const auto response = ParseMessage<wire::MutateResponse>(reply.message);
  std::vector<Cell> cells;
  TakeCells(reply.cell_block, response.result().cell_count(), cells);
  if (cells.size() != 1 || cells.front().value.size() != sizeof(int64_t)) {
    throw MalformedReply("to an increment has no counter");
  }
  return ReadBigEndian<int64_t>(cells.front().value);
}

}  // namespace

CallPointer<WriteOutcomes> StartWrites(ConnectionPool& pool, std::span<const RegionWrites> writes) {
  wire::MultiRequest request;
  std::string cell_block;
  std::vector<Asked> asked;
  for (const auto& [region, rows] : writes) {
    RegionActions& actions = *request.add_regions();
    NameRegion(*actions.mutable_region(), *region);
    for (const RowWrite* row : rows) {
      AddMutation(*row, true, actions, cell_block);
      AddMutation(*row, false, actions, cell_block);
      if (row->condition)
        DescribeCondition(row->key, *row->condition, *actions.mutable_condition());
    }
    // No reader may see a row's Put without its Delete.
    if (std::cmp_greater(actions.actions_size(), rows.size())) actions.set_atomic(true);
    asked.push_back({static_cast<size_t>(actions.actions_size()), actions.has_condition()});
  }
  const Region& first = *writes.front().region;
  return Then(pool.Start(first, "Multi", request, cell_block),
              [asked = std::move(asked), subject = SubjectOf(first)](const Reply& reply) {
                const wire::MultiResponse response = ParseMultiResponse(reply, asked.size());
                WriteOutcomes outcomes;
                for (const auto& region : response.regions()) {
                  outcomes.push_back(OutcomeOf(region, asked[outcomes.size()], subject));
                }
                return outcomes;
              });
}

CallPointer<int64_t> StartIncrement(ConnectionPool& pool, const Region& region,
                                    const Increment& increment) {
  wire::MutateRequest request;
  NameRegion(*request.mutable_region(), region);
  request.set_nonce_group(increment.nonce);
  wire::Mutation& mutation = *request.mutable_mutation();
  mutation.set_row(increment.key);
  mutation.set_type(wire::Mutation::INCREMENT);
  mutation.set_cell_count(1);
  mutation.set_nonce(increment.nonce);
  const std::string amount = BigEndian(increment.amount);
  std::string cell_block;
  AppendCell(cell_block, {increment.key, increment.family, increment.qualifier, amount});
  return Then(pool.Start(region, "Mutate", request, cell_block), DecodeCounter);
}

}  // namespace hbase_fdw::rpc
