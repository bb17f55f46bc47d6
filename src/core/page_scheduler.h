// Reads key ranges as pages, from many regions at once.
//
// It holds the ranges not yet covered, and counts a page only when it has arrived whole. Paging,
// retries, splits, merges and moves are therefore one mechanism: ask again for what is left.
// Destroying it drops the calls in flight without waiting.
#pragma once

#include <cstddef>
#include <cstdint>
#include <list>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "client/cluster.h"
#include "client/endpoint.h"
#include "core/page_source.h"
#include "core/range_queue.h"
#include "core/read_parts.h"
#include "core/read_request.h"
#include "plan.pb.h"

namespace hbase_fdw {

class PageScheduler {
 public:
  PageScheduler(std::shared_ptr<Cluster> cluster, ReadRequest request, ReadStatistics& statistics,
                Stage stage = Stage::kStarting);
  // It reads these ranges instead of the request's.
  PageScheduler(std::shared_ptr<Cluster> cluster, std::shared_ptr<const SharedRequest> shared,
                std::vector<KeyRange> ranges, ReadStatistics& statistics, Stage stage);
  PageScheduler(const PageScheduler&) = delete;
  PageScheduler& operator=(const PageScheduler&) = delete;
  ~PageScheduler() = default;

  // Starts the first calls, without waiting for them. Next() does so too.
  void Start();

  // Waits for a page, which may have no rows. Empty once every range is covered exactly once.
  std::optional<plan::Page> Next();

 private:
  // Some of the ranges: waiting for a call, in a call, or covered by a page not yet handed over.
  struct Stretch {
    explicit Stretch(RangeQueue initial) : ranges(std::move(initial)) {}

    RangeQueue ranges;
    Retry retry;
    bool is_long_read = false;
    std::optional<plan::CellPosition> resume_after;  // in the row that starts the ranges
    std::optional<OpenScanner> scanner;              // waiting there
    CallPointer<PageReply> call;
    std::shared_ptr<const RegionMap> map;  // that the call went by
    const Region* region = nullptr;        // in that map
    std::optional<plan::Page> page;
  };
  using Position = std::list<Stretch>::iterator;

  void Enqueue(std::vector<KeyRange> ranges);
  void Widen();
  Position AwaitPage();
  void Prefetch();

  void Divide();
  Duration StartCalls();
  void StartCall(Position stretch, const Region& region, std::shared_ptr<const RegionMap> map);
  void KeepOnly(Position stretch, RangeQueue front);
  [[nodiscard]] size_t Capacity(const RegionMap& map) const;

  bool CollectReplies();
  void Accept(Position stretch, PageReply reply);
  void KeepCovered(Position stretch, const PageReply& reply);
  void Recover(Stretch& stretch, const CallError& failure);

  const std::shared_ptr<Cluster> cluster_;
  const std::shared_ptr<const SharedRequest> shared_;
  const ReadRequest& request_;
  ReadStatistics& statistics_;
  PageSource source_;
  std::list<Stretch> stretches_;         // in the order of reading
  std::optional<plan::Page> next_page_;  // kept here in case the prefetch is cancelled
  Stage stage_;
  Duration last_progress_{};

  std::optional<ReadParts> parts_;
  uint64_t rows_read_ = 0;
  enum class Division { kNone, kByKeys, kFinal } division_ = Division::kNone;

  // Under a LIMIT these start small, and double with every page that is asked for.
  size_t width_;  // calls and waiting pages
  uint32_t page_rows_;
  uint64_t rows_delivered_ = 0;
  bool has_started_ = false;
};

}  // namespace hbase_fdw
