#include "client/thrift/writes.h"

#include <algorithm>
#include <map>
#include <utility>

#include "client/bytes.h"
#include "client/nonce.h"
#include "client/page_request.h"
#include "client/row_condition.h"
#include "client/thrift/reads.h"
#include "client/write_limits.h"

namespace hbase_fdw::thrift {
namespace {

constexpr int32_t kEqual = 2;
// The region's observer says this. See GatewayConditions.java.
constexpr std::string_view kMayHaveBeenMade = "may have been made already";

// A Put, if the row has any, and then a Delete for each kind.
idl::RowMutations MutationsOf(const RowWrite& row) {
  idl::Put put;
  put.key = row.key;
  if (row.time_to_live) put.attributes["_ttl"] = BigEndian(row.time_to_live->count());
  std::map<CellAction, idl::Delete> deletes;
  const auto fill = [](auto& target, const CellWrite& cell) {
    target.family = cell.family;
    target.__set_qualifier(cell.qualifier);
    if (cell.timestamp) target.__set_timestamp(*cell.timestamp);
  };
  for (const CellWrite& cell : row.cells) {
    if (cell.IsPut()) {
      fill(put.cells.emplace_back(), cell);
      put.cells.back().value = cell.value;
    } else {
      fill(deletes[cell.action].columns.emplace_back(), cell);
    }
  }
  idl::RowMutations all;
  all.key = row.key;
  if (!put.cells.empty()) {
    all.mutations.emplace_back().__isset.put = true;
    all.mutations.back().put = std::move(put);
  }
  for (auto& [action, removal] : deletes) {
    removal.key = row.key;
    removal.kind = action == CellAction::kDeleteVersion  ? 0
                   : action == CellAction::kDeleteColumn ? 1
                                                         : 2;
    all.mutations.emplace_back().__set_removal(removal);
  }
  return all;
}

// A failure of one row's call must not hide what became of the others.
CallPointer<WriteOutcome> Outcome(CallPointer<bool> call, bool is_whole = true) {
  const auto answered = [](bool held) { return WriteOutcome{std::nullopt, held}; };
  return Catch(Then(std::move(call), answered), [is_whole](const CallError& failure) {
    if (failure.detail().find(kMayHaveBeenMade) != std::string::npos) {
      return WriteOutcome{CallError(Remedy::kRelocate, failure)};
    }
    return WriteOutcome{failure.WithNoEffect(is_whole && failure.had_no_effect())};
  });
}

CallPointer<WriteOutcome> StartPlain(GatewayPool& pool, const RegionWrites& writes) {
  const std::string& table = writes.region->table;
  std::vector<CallPointer<std::monostate>> calls;
  std::vector<idl::Put> puts;
  std::vector<idl::Delete> deletes;
  size_t bytes = 0;
  const auto send = [&] {
    if (!puts.empty())
      calls.push_back(StartCall(pool, table, &Client::send_putMultiple, &Client::recv_putMultiple,
                                table, puts));
    if (!deletes.empty())
      calls.push_back(StartCall(pool, table, &Client::send_deleteMultiple,
                                &Client::recv_deleteMultiple, table, deletes));
    puts.clear();
    deletes.clear();
    bytes = 0;
  };
  for (const RowWrite* row : writes.rows) {
    idl::RowMutations all = MutationsOf(*row);
    if (all.mutations.size() > 1) {
      calls.push_back(
          StartCall(pool, table, &Client::send_mutateRow, &Client::recv_mutateRow, table, all));
      continue;
    }
    if (bytes + RowBytes(*row) > kRequestBytes) send();
    bytes += RowBytes(*row);
    for (idl::Mutation& only : all.mutations) {
      only.__isset.put ? puts.push_back(std::move(only.put))
                       : deletes.push_back(std::move(only.removal));
    }
  }
  send();
  // All must end before any is sent again, or one could overtake a later write.
  std::vector<CallPointer<WriteOutcome>> parts;
  parts.reserve(calls.size());
  for (auto& call : calls)
    parts.push_back(
        Outcome(Then(std::move(call), [](std::monostate) { return true; }), calls.size() == 1));
  return Then(All(std::move(parts)), [](const WriteOutcomes& outcomes) {
    const auto worst = std::ranges::max_element(outcomes, {}, [](const WriteOutcome& part) {
      return std::pair(part.failure.has_value(), part.failure && part.failure->is_under_way());
    });
    return worst == outcomes.end() ? WriteOutcome() : *worst;
  });
}

// HBase wants the right to write the cell that a condition names, so it is one that is written.
ExpectedCell CellNamedBy(const idl::Mutation& mutation, std::string value) {
  const auto expect = [&](const auto& cell) {
    return ExpectedCell{cell.family, cell.qualifier, std::move(value)};
  };
  return mutation.__isset.put ? expect(mutation.put.cells.at(0))
                              : expect(mutation.removal.columns.at(0));
}

// If a read that precedes a write fails, nothing has been written.
template <class T>
CallPointer<T> BeforeWriting(CallPointer<T> read) {
  return Catch(std::move(read),
               [](const CallError& failure) -> T { throw failure.WithNoEffect(); });
}

// A row with a condition. It owns all it needs, since a call may outlive the statement.
class ConditionalWrite {
 public:
  ConditionalWrite(GatewayPool& pool, std::string table, const RowWrite& row)
      : pool_(&pool),
        table_(std::move(table)),
        condition_(row.condition.value()),
        row_(MutationsOf(row)) {}

  [[nodiscard]] bool NeedsObserver() const {
    return OnlyCell() == nullptr && !condition_.cells.empty();
  }

  CallPointer<bool> StartObserved(int64_t mark) {
    idl::Mutation& first = row_.mutations.at(0);
    idl::Attributes& attributes =
        first.__isset.put ? first.put.attributes : first.removal.attributes;
    const std::string attempt = BigEndian(mark) + BigEndian(RandomNonce());
    attributes["hbase_fdw.attempt"] = attempt;
    if (const ExpectedCell* only = OnlyCell()) return StartIf(*only);
    attributes["hbase_fdw.filter"] = FilterOf(condition_).message;
    if (condition_.version) attributes["hbase_fdw.version"] = BigEndian(*condition_.version);
    // Should the observer have gone meanwhile, this fails.
    return StartIf(CellNamedBy(first, attempt));
  }

  CallPointer<bool> StartAlone() {
    if (const ExpectedCell* only = OnlyCell()) return StartIf(*only);
    // The row must exist. It does for as long as any one of its cells keeps its value.
    CellSelection any;
    for (const std::string& family : condition_.families) any.columns[family];
    any.filter = filters::FirstCellOfRow();
    CellSelection filled = any;
    filled.filter = filters::AllOf({filters::NotEmpty(), filters::FirstCellOfRow()});
    const std::vector gets = {GetOf(row_.key, any, pool_->options()),
                              GetOf(row_.key, filled, pool_->options())};
    return Chain(BeforeWriting(StartCall(*pool_, table_, &Client::send_getMultiple,
                                         &Client::recv_getMultiple, table_, gets)),
                 [self = *this](const std::vector<idl::Row>& found) {
                   if (found.size() != 2)
                     throw MalformedReply("to a batch does not answer for each row");
                   if (found[0].cells.empty()) return Ended(false);
                   if (found[1].cells.empty()) throw NoObserver();
                   const idl::Cell& witness = found[1].cells.front();
                   return self.StartIf({witness.family, witness.qualifier, witness.value});
                 });
  }

  static CallError NoObserver() {
    return Unsupported(
        "make this change atomically without the coprocessor",
        "Attach it with hbase_attach_coprocessor(), or use transport 'rpc'. The gateway alone can "
        "test only the value of one cell, which must not be empty.");
  }

 private:
  [[nodiscard]] const ExpectedCell* OnlyCell() const {
    return condition_.version ? nullptr : OnlyCellOf(condition_);
  }

  [[nodiscard]] CallPointer<bool> StartIf(const ExpectedCell& cell) const {
    return StartCall(*pool_, table_, &Client::send_checkAndMutate, &Client::recv_checkAndMutate,
                     table_, row_.key, cell.family, cell.qualifier, kEqual, cell.value.value_or(""),
                     row_);
  }

  GatewayPool* pool_;
  std::string table_;
  RowCondition condition_;
  idl::RowMutations row_;
};

// Gives the mark of the region's last conditional write, or nothing if it has no observer.
CallPointer<std::optional<int64_t>> StartProbe(GatewayPool& pool, const Region& region) {
  auto mark = Then(StartObserverCall(pool, region, NewPageRequest().SerializeAsString()),
                   [](const ObserverReply& reply) { return std::optional(reply.mark); });
  return Catch(BeforeWriting(std::move(mark)), [](const CallError& failure) {
    if (failure.remedy() != Remedy::kAvoidEndpoint) throw CallError(failure);
    return std::optional<int64_t>();
  });
}

CallPointer<WriteOutcomes> StartConditional(GatewayPool& pool,
                                            std::span<const RegionWrites> writes) {
  std::map<const Region*, size_t> probe_of_region;
  std::vector<CallPointer<std::optional<int64_t>>> probes;
  std::vector<std::pair<size_t, ConditionalWrite>> rows;
  for (const auto& [region, row] : writes) {
    const auto [probe, is_new] = probe_of_region.emplace(region, probes.size());
    if (is_new) probes.push_back(StartProbe(pool, *region));
    rows.emplace_back(probe->second, ConditionalWrite(pool, region->table, *row.front()));
  }
  return Chain(All(std::move(probes)),
               [rows = std::move(rows)](const std::vector<std::optional<int64_t>>& marks) mutable {
                 for (const auto& [probe, row] : rows) {
                   if (!marks[probe] && row.NeedsObserver()) throw ConditionalWrite::NoObserver();
                 }
                 std::vector<CallPointer<WriteOutcome>> calls;
                 for (auto& [probe, row] : rows) {
                   const std::optional<int64_t>& mark = marks[probe];
                   calls.push_back(Outcome(mark ? row.StartObserved(*mark) : row.StartAlone()));
                 }
                 return All(std::move(calls));
               });
}

int64_t CounterIn(const idl::Row& row) {
  if (row.cells.size() != 1 || row.cells.front().value.size() != sizeof(int64_t)) {
    throw MalformedReply("to an increment has no counter");
  }
  return ReadBigEndian<int64_t>(row.cells.front().value);
}

}  // namespace

CallPointer<WriteOutcomes> StartWrites(GatewayPool& pool, std::span<const RegionWrites> writes) {
  const auto is_conditional = [](const RegionWrites& each) {
    return each.rows.front()->condition.has_value();
  };
  if (std::ranges::all_of(writes, is_conditional)) return StartConditional(pool, writes);
  std::vector<CallPointer<WriteOutcome>> calls;
  for (const RegionWrites& each : writes) {
    if (is_conditional(each)) throw std::logic_error("a batch mixes conditional and plain writes");
    calls.push_back(StartPlain(pool, each));
  }
  return All(std::move(calls));
}

CallPointer<int64_t> StartIncrement(GatewayPool& pool, const std::string& table,
                                    const Increment& increment) {
  idl::Increment request;
  request.key = increment.key;
  idl::Addend& addend = request.addends.emplace_back();
  addend.family = increment.family;
  addend.qualifier = increment.qualifier;
  addend.amount = increment.amount;
  auto call =
      StartCall(pool, table, &Client::send_increment, &Client::recv_increment, table, request);
  return Catch(Then(std::move(call), CounterIn), [](const CallError& failure) -> int64_t {
    // The gateway would give a repeat a new nonce.
    throw failure.had_no_effect() ? failure : CallError(Remedy::kGiveUp, failure);
  });
}

}  // namespace hbase_fdw::thrift
