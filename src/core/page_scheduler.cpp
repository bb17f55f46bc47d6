#include "core/page_scheduler.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <map>

#include "client/bytes.h"
#include "client/region_cuts.h"

namespace hbase_fdw {
namespace {

constexpr size_t kMaxPages = 96;
// How many regions ahead to look for one whose server has room for a call.
constexpr size_t kLookahead = 4 * kMaxPages;
// By then a read has taken far longer than it would to ask for cuts.
constexpr uint64_t kLongReadRows = 10'000;

Error UnusableEndpoint(const Region& region, const std::string& problem) {
  return {sqlstate::kObjectNotInPrerequisiteState,
          fmt::format("the coprocessor of HBase table \"{}\" cannot run this query", region.table),
          fmt::format("Its message was: {}", problem),
          "Attach the jar of this version of hbase_fdw with hbase_attach_coprocessor()."};
}

bool IsAhead(const plan::CellPosition& position, const std::optional<plan::CellPosition>& last) {
  return !last || CellPlace{last->family(), last->qualifier(), last->timestamp()}.IsBefore(
                      {position.family(), position.qualifier()}, position.timestamp());
}

}  // namespace

PageScheduler::PageScheduler(std::shared_ptr<Cluster> cluster, ReadRequest request,
                             ReadStatistics& statistics, Stage stage)
    : PageScheduler(std::move(cluster), std::make_shared<SharedRequest>(std::move(request)), {},
                    statistics, stage) {
  Enqueue(request_.ranges);
}

PageScheduler::PageScheduler(std::shared_ptr<Cluster> cluster,
                             std::shared_ptr<const SharedRequest> shared,
                             std::vector<KeyRange> ranges, ReadStatistics& statistics, Stage stage)
    : cluster_(std::move(cluster)),
      shared_(std::move(shared)),
      request_(shared_->request),
      statistics_(statistics),
      source_(*cluster_, *shared_),
      stage_(stage),
      width_(request_.rows_wanted ? 1 : kMaxPages),
      page_rows_(static_cast<uint32_t>(std::clamp<uint64_t>(
          request_.rows_wanted.value_or(request_.page_rows), 1, request_.page_rows))) {
  Enqueue(std::move(ranges));
}

void PageScheduler::Enqueue(std::vector<KeyRange> ranges) {
  RangeQueue queue(std::move(ranges), request_.reversed);  // It drops keys that are too long.
  if (!queue.empty()) stretches_.emplace_back(std::move(queue));
}

void PageScheduler::Start() {
  if (has_started_ || stretches_.empty()) return;
  Divide();
  StartCalls();
}

std::optional<plan::Page> PageScheduler::Next() {
  if (!next_page_ && !stretches_.empty()) {
    Widen();
    Divide();
    const auto ready = AwaitPage();
    next_page_ = std::move(ready->page);
    stretches_.erase(ready);
    Prefetch();
  }
  return std::exchange(next_page_, std::nullopt);
}

void PageScheduler::Widen() {
  if (!std::exchange(has_started_, true)) return;
  width_ = std::min(2 * width_, kMaxPages);
  page_rows_ = static_cast<uint32_t>(std::min<uint64_t>(2ULL * page_rows_, request_.page_rows));
}

PageScheduler::Position PageScheduler::AwaitPage() {
  Transport& transport = cluster_->transport();
  while (true) {
    CollectReplies();
    const auto end = request_.in_order ? std::next(stretches_.begin()) : stretches_.end();
    const auto ready = std::find_if(
        stretches_.begin(), end, [](const Stretch& stretch) { return stretch.page.has_value(); });
    if (ready != end) return ready;
    const Duration next_attempt = StartCalls();
    // Starting calls can wait for a region map, and other calls can end meanwhile.
    if (!CollectReplies()) transport.Wait(next_attempt - transport.TimeWaited());
  }
}

// The regions work on the next pages while the caller works on this one, unless it is likely to be
// the last that the caller wants.
void PageScheduler::Prefetch() {
  const uint64_t rows_before = rows_delivered_;
  if (next_page_) rows_delivered_ += next_page_->rows().keys().lengths_size();
  const std::optional<uint64_t>& wanted = request_.rows_wanted;
  if (wanted && rows_before <= *wanted && rows_delivered_ >= *wanted) return;
  Divide();  // Even at the end, for the next read's sake.
  if (stretches_.empty()) return;
  StartCalls();
  cluster_->transport().Wait(Duration::zero());
}

size_t PageScheduler::Capacity(const RegionMap& map) const {
  return std::clamp<size_t>(map.server_count() * request_.max_parallel_calls, 1,
                            std::min(request_.max_pages, kMaxPages));
}

// Chooses the cuts at the start, and again once the read has proved to be long. Under a LIMIT, it
// waits for that proof.
void PageScheduler::Divide() {
  if (request_.method != ReadMethod::kEndpoint || !request_.divides_regions) return;
  if (!parts_) {
    std::shared_ptr<const RegionMap> map = cluster_->Regions(request_.table, stage_);
    const ReadParts::Limits limits{static_cast<size_t>(request_.max_parallel_calls),
                                   Capacity(*map)};
    parts_.emplace(std::move(map), stretches_.front().ranges, limits);
  }
  const bool is_long = rows_read_ >= kLongReadRows;
  const Division due = is_long                ? Division::kFinal
                       : request_.rows_wanted ? Division::kNone
                                              : Division::kByKeys;
  if (std::exchange(division_, due) == due) return;
  LearnCuts(cluster_->transport(), parts_->map(), parts_->RegionsToAsk(is_long));
  parts_->Choose();
}

// Returns the time at which to come back even if no call has ended.
Duration PageScheduler::StartCalls() {
  size_t pages = 0;
  std::map<std::optional<Address>, int> calls;
  for (const Stretch& stretch : stretches_) {
    if (stretch.call || stretch.page) ++pages;
    if (stretch.call) ++calls[stretch.region->server];
  }

  const Duration now = cluster_->transport().TimeWaited();
  Duration next_attempt = now + cluster_->options().call_timeout;
  std::shared_ptr<const RegionMap> map;
  size_t passed_over = 0;
  for (auto stretch = stretches_.begin(); stretch != stretches_.end(); ++stretch) {
    if (stretch->call || stretch->page) continue;
    if (stretch->retry.next_attempt() > now) {
      next_attempt = std::min(next_attempt, stretch->retry.next_attempt());
      // It keeps its place, or a dead server would make every later stretch fail in turn.
      ++pages;
      continue;
    }
    if (!map) map = cluster_->Regions(request_.table, stage_);
    // In order, the pages that fill the memory are all waiting for the first.
    const bool is_awaited = request_.in_order && stretch == stretches_.begin();
    if (pages >= std::min(width_, Capacity(*map)) && !is_awaited) break;

    const KeyRange& first = stretch->ranges.front();
    const Region& region = request_.reversed ? map->Below(first.stop) : map->Holding(first.start);
    KeepOnly(stretch, stretch->ranges.TakeWithin(region.keys));
    if (const auto cut = parts_ ? parts_->NextCut(stretch->ranges.front()) : std::nullopt) {
      KeepOnly(stretch, stretch->ranges.TakeUpTo(*cut));
    }
    if (calls[region.server] < request_.max_parallel_calls) {
      StartCall(stretch, region, map);
      ++calls[region.server];
      ++pages;
    } else if (++passed_over == kLookahead) {
      break;
    }
  }
  return next_attempt;
}

void PageScheduler::StartCall(Position stretch, const Region& region,
                              std::shared_ptr<const RegionMap> map) {
  PageOrder order;
  order.use_endpoint = request_.method == ReadMethod::kEndpoint &&
                       !statistics_.regions_without_endpoint.contains(region.name);
  order.rows = page_rows_;
  order.bytes = static_cast<uint32_t>(
      std::min<size_t>(request_.page_bytes, request_.memory_bytes / Capacity(*map)));
  order.time_waited = std::chrono::ceil<std::chrono::milliseconds>(
      stretch->retry.TimeFailing(cluster_->transport().TimeWaited()));
  order.is_long_read = stretch->is_long_read;
  order.resume_after = stretch->resume_after;
  // After a failure, nobody knows how far the scanner has moved.
  order.scanner = std::exchange(stretch->scanner, std::nullopt);

  RangeQueue& ranges = stretch->ranges;
  if (order.resume_after && !order.use_endpoint) {
    KeepOnly(stretch, ranges.TakeUpTo(ranges.CutAfter(ranges.front().start)));
  }
  KeepOnly(stretch, ranges.TakeFirst(source_.RangesPerCall(ranges, order, stage_)));
  stretch->region = &region;
  stretch->map = std::move(map);
  stretch->call = source_.Start(region, stretch->ranges, order);
}

// `front` was taken from the stretch's ranges. What they still hold becomes the next stretch.
void PageScheduler::KeepOnly(Position stretch, RangeQueue front) {
  std::swap(stretch->ranges, front);
  if (front.empty()) return;
  const auto rest = stretches_.emplace(std::next(stretch), std::move(front));
  rest->is_long_read = stretch->is_long_read;
}

// True if any call ended.
bool PageScheduler::CollectReplies() {
  bool any_ended = false;
  for (auto stretch = stretches_.begin(); stretch != stretches_.end(); ++stretch) {
    if (!stretch->call) continue;
    try {
      std::optional<PageReply> reply = stretch->call->Poll();
      if (!reply) continue;
      stretch->call.reset();
      Accept(stretch, std::move(*reply));
    } catch (const CallError& failure) {
      stretch->call.reset();
      Recover(*stretch, failure);
    }
    any_ended = true;
  }
  return any_ended;
}

void PageScheduler::Accept(Position stretch, PageReply reply) {
  const Region& region = *stretch->region;
  plan::Page& page = reply.page;
  if (page.status() == plan::Page::UNSUPPORTED) {
    statistics_.endpoint_problem = PrintableText(page.message());
    statistics_.is_of_other_protocol = page.mismatch() == plan::Page::OTHER_PROTOCOL;
    throw CallError(Remedy::kAvoidEndpoint, UnusableEndpoint(region, statistics_.endpoint_problem));
  }
  if (page.has_resume()) KeepCovered(stretch, reply);
  rows_read_ += page.rows_from_cache() + page.rows_from_files() + page.rows_from_scanner();
  stretch->page = std::move(page);
  statistics_.regions.insert(region.name);
  stage_ = Stage::kUnderWay;
  last_progress_ = cluster_->transport().TimeWaited();
}

// What the page did not cover becomes the next stretch.
void PageScheduler::KeepCovered(Position stretch, const PageReply& reply) {
  RangeQueue& ranges = stretch->ranges;
  const plan::Page& page = reply.page;
  const plan::Bound& resume = page.resume();
  const std::string cut =
      resume.inclusive() ? ranges.CutBefore(resume.row()) : ranges.CutAfter(resume.row());
  bool is_ahead = ranges.IsProgress(cut);
  if (page.has_resume_after()) {
    const bool is_in_ranges = std::ranges::any_of(
        ranges.ranges(), [&](const KeyRange& range) { return range.Contains(resume.row()); });
    is_ahead = is_in_ranges && resume.inclusive() && !request_.reversed &&
               (is_ahead || IsAhead(page.resume_after(), stretch->resume_after));
  }
  if (resume.row().size() > kMaxRowKeyBytes || !is_ahead) {
    throw MalformedReply(fmt::format("resumes at row key \"{}\", which is not ahead in its ranges",
                                     Printable(resume.row())));
  }
  stretch->is_long_read = true;
  KeepOnly(stretch, ranges.TakeUpTo(cut));
  if (!page.has_resume_after()) return;
  Stretch& rest = *std::next(stretch);
  rest.resume_after = page.resume_after();
  rest.scanner = reply.scanner;
}

void PageScheduler::Recover(Stretch& stretch, const CallError& failure) {
  if (failure.remedy() == Remedy::kAvoidEndpoint && !request_.require_endpoint) {
    statistics_.regions_without_endpoint.insert(stretch.region->name);
    return;
  }
  cluster_->NoteFailure(*stretch.map, failure);
  if (statistics_.retries >= request_.max_retries) throw failure;
  stretch.retry.NoteFailure(failure, cluster_->transport(), stage_, last_progress_);
  if (failure.asks_for_fewer_rows() && request_.method == ReadMethod::kLookup)
    page_rows_ = std::max(page_rows_ / 2, 1U);
  ++statistics_.retries;
}

}  // namespace hbase_fdw
