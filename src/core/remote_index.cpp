#include "core/remote_index.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <utility>

#include "client/nonce.h"
#include "core/page_scheduler.h"

namespace hbase_fdw {
namespace {

using plan::IndexRequest;

// Two strings, in a range.
constexpr size_t kKeyOverheadBytes = sizeof(KeyRange) + 32;

constexpr uint64_t kFewRetries = 4;

// For a step that any one region can take.
RangeSet AnyKey() { return {Only("\x01")}; }

// The replies to one step, from all the regions that its ranges lead to.
class Replies {
 public:
  Replies(const std::shared_ptr<Cluster>& cluster, const std::string& table,
          const IndexRequest& step, RangeSet ranges, Stage stage = Stage::kStarting,
          uint64_t max_retries = UINT64_MAX)
      : pages_(cluster, ReadOf(table, step, std::move(ranges), max_retries), statistics_, stage) {}

  // Null at the end.
  const plan::IndexReply* Next() {
    const std::optional<plan::Page> page = pages_.Next();
    if (!page) return nullptr;
    if (!reply_.ParseFromString(page->index_reply()) ||
        reply_.state() == plan::INDEX_STATE_UNSPECIFIED) {
      throw MalformedReply("of the coprocessor does not give the state of an index");
    }
    rows_read_ += page->rows_from_scanner();
    return &reply_;
  }

  // The first that is not READY, if there is one.
  plan::IndexState State() {
    while (const plan::IndexReply* reply = Next()) {
      if (reply->state() != plan::INDEX_READY) return reply->state();
    }
    return plan::INDEX_READY;
  }

  [[nodiscard]] uint64_t rows_read() const { return rows_read_; }

 private:
  static ReadRequest ReadOf(const std::string& table, const IndexRequest& step, RangeSet ranges,
                            uint64_t max_retries) {
    ReadRequest request;
    request.max_retries = max_retries;
    request.table = table;
    request.plan.set_index_request(step.SerializeAsString());
    request.ranges = std::move(ranges);
    request.require_endpoint = true;
    request.page_milliseconds = 500;  // A build's calls must leave handlers to other clients.
    request.divides_regions = step.step() == IndexRequest::FILL;
    // A server would refuse a second of these.
    if (step.step() >= IndexRequest::FIND_MISSING) request.max_parallel_calls = 1;
    return request;
  }

  ReadStatistics statistics_;
  PageScheduler pages_;
  plan::IndexReply reply_;
  uint64_t rows_read_ = 0;
};

// A region without the coprocessor, or with an older one, gives `fallback`.
template <class Result, class F>
Result UnlessDetached(Result fallback, F ask) {
  try {
    return ask();
  } catch (const Error& error) {
    if (error.state() != sqlstate::kObjectNotInPrerequisiteState) throw;
    return fallback;
  }
}

}  // namespace

std::vector<plan::IndexDefinition> RemoteIndex::ListReady(const std::shared_ptr<Cluster>& cluster,
                                                          const std::string& table) {
  return UnlessDetached(std::vector<plan::IndexDefinition>(), [&] {
    IndexRequest request;
    request.set_step(IndexRequest::LIST);
    Replies replies(cluster, table, request, AnyKey(), Stage::kStarting, kFewRetries);
    std::vector<plan::IndexDefinition> indexes;
    while (const plan::IndexReply* reply = replies.Next()) {
      for (const std::string& bytes : reply->definitions()) {
        plan::IndexDefinition index;
        if (!index.ParseFromString(bytes) || index.format() != plan::INDEX_FORMAT_CURRENT) continue;
        RemoteIndex remote(cluster, table, index.id());
        remote.max_retries_ = kFewRetries;
        if (remote.State() == plan::INDEX_READY) indexes.push_back(std::move(index));
      }
    }
    return indexes;
  });
}

IndexRequest RemoteIndex::Request(IndexRequest::Step step) const {
  IndexRequest request;
  request.set_step(step);
  request.set_index_id(id_);
  return request;
}

plan::IndexState RemoteIndex::StateOfRegions() const {
  return UnlessDetached(plan::INDEX_STALE, [&] {
    return Replies(cluster_, table_, Request(IndexRequest::CHECK_REGION), Everything(),
                   Stage::kStarting, max_retries_)
        .State();
  });
}

RemoteIndex::Lookup RemoteIndex::LookUp(RangeSet entries, size_t max_bytes, Stage stage) const {
  return UnlessDetached(Lookup{plan::INDEX_STALE}, [&]() -> Lookup {
    const auto start = std::chrono::steady_clock::now();
    Replies replies(cluster_, table_, Request(IndexRequest::LOOK_UP), std::move(entries), stage,
                    max_retries_);
    std::vector<KeyRange> keys;
    size_t bytes = 0;
    while (const plan::IndexReply* reply = replies.Next()) {
      if (reply->state() != plan::INDEX_READY) return {reply->state()};
      for (const std::string& key : reply->row_keys()) {
        keys.push_back(Only(key));
        bytes += (2 * key.size()) + kKeyOverheadBytes;
      }
      // The rest of the grace period allows for the servers' clocks.
      const std::chrono::milliseconds patience(reply->grace_milliseconds() / 4);
      if (bytes > max_bytes || std::chrono::steady_clock::now() - start > patience) return {};
    }
    return {plan::INDEX_READY, Union(std::move(keys))};
  });
}

plan::IndexState RemoteIndex::State() const {
  const plan::IndexState regions = StateOfRegions();
  if (regions == plan::INDEX_DROPPED) return plan::INDEX_STALE;  // They could not read it.
  const plan::IndexState entries = LookUp(AnyKey(), 0, Stage::kStarting).state;
  return entries == plan::INDEX_READY ? regions : entries;
}

void RemoteIndex::Build(const std::function<void(uint64_t rows)>& on_progress) const {
  IndexRequest request = Request(IndexRequest::BEGIN);
  request.set_build_id(RandomNonce());
  RequireReady(Replies(cluster_, table_, request, Everything()).State());

  Replies pages(cluster_, table_, Request(IndexRequest::FILL), Everything(), Stage::kUnderWay);
  while (const plan::IndexReply* reply = pages.Next()) {
    RequireReady(reply->state());
    on_progress(pages.rows_read());
  }

  request.set_step(IndexRequest::MARK_READY);
  RequireReady(Replies(cluster_, table_, request, AnyKey(), Stage::kUnderWay).State());
  RequireReady(StateOfRegions());
}

void RemoteIndex::FindMissing(const OnRow& on_row) const {
  Replies replies(cluster_, table_, Request(IndexRequest::FIND_MISSING), Everything());
  while (const plan::IndexReply* reply = replies.Next()) {
    RequireReady(reply->state());
    const auto& keys = reply->row_keys();
    for (int i = 0; i < keys.size(); ++i) {
      if (i == 0 || keys[i] != keys[i - 1]) on_row(keys[i]);
    }
  }
}

void RemoteIndex::FindSpare(const std::string& entry_table, bool retires,
                            const OnRow& on_row) const {
  Replies replies(cluster_, entry_table,
                  Request(retires ? IndexRequest::RETIRE_SPARE : IndexRequest::FIND_SPARE),
                  Everything());
  while (const plan::IndexReply* reply = replies.Next()) {
    RequireReady(reply->state());
    std::ranges::for_each(reply->row_keys(), on_row);
  }
}

void RemoteIndex::RequireReady(plan::IndexState state) const {
  const auto refuse = [&](SqlState code, const char* detail, const char* hint) {
    return Error(code, fmt::format(R"(could not finish with an index of HBase table "{}")", table_),
                 detail, hint);
  };
  switch (state) {
    case plan::INDEX_READY:
      return;
    case plan::INDEX_BUILDING:
      throw refuse(
          sqlstate::kObjectNotInPrerequisiteState, "Another build of it began meanwhile.",
          "Wait for that one. If hbase_indexes() does not then show it as ready, try again.");
    case plan::INDEX_HIDDEN:
      throw refuse(sqlstate::kInsufficientPrivilege,
                   "HBase may hide some of its cells from this user.",
                   "Use an HBase user that may read all of them.");
    case plan::INDEX_DROPPED:
      throw refuse(sqlstate::kObjectNotInPrerequisiteState,
                   "A region does not know it. It was dropped, or the region's jar cannot read it.",
                   "See hbase_indexes(), and the region server's log.");
    default:
      throw refuse(
          sqlstate::kObjectNotInPrerequisiteState,
          "Its table of entries is dropped or disabled, or rows have bypassed it meanwhile.",
          "Enable that table if it is disabled, and run hbase_verify_index() with "
          "repair => true.");
  }
}

}  // namespace hbase_fdw
