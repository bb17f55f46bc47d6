#include "core/stream_merge.h"

#include <algorithm>
#include <utility>

#include "core/vector.h"

namespace hbase_fdw {
namespace {

constexpr size_t kMergeMemoryBytes = 24U << 20U;
// A stream's first page has room for more than its share of a LIMIT, since shares vary.
constexpr uint64_t kSpareRows = 4;

void ShareAmong(size_t streams, ReadRequest& request) {
  request.max_pages = 1;
  request.page_bytes = std::min<uint32_t>(request.page_bytes, kMergeMemoryBytes / (2 * streams));
  if (std::optional<uint64_t>& wanted = request.rows_wanted) {
    wanted = std::min(*wanted, *wanted / streams * 2 + kSpareRows);
  }
}

}  // namespace

StreamMerge::StreamMerge(const std::shared_ptr<Cluster>& cluster, ReadRequest request,
                         std::vector<KeyStream> streams, ReadStatistics& statistics, Stage stage,
                         std::function<void(const plan::Page&)> on_page)
    : on_page_(std::move(on_page)),
      cells_per_row_(request.plan.mapping().cells_size()),
      parallel_starts_(request.max_parallel_calls),
      comes_later_([reversed = request.reversed](const Stream* a, const Stream* b) {
        return reversed ? a->SortKey() < b->SortKey() : a->SortKey() > b->SortKey();
      }),
      streams_(streams.size()) {
  if (streams.size() > 1) ShareAmong(streams.size(), request);
  const auto shared = std::make_shared<const SharedRequest>(std::move(request));
  for (size_t i = 0; i < streams.size(); ++i) {
    streams_[i].scheduler = std::make_unique<PageScheduler>(
        cluster, shared, std::move(streams[i].ranges), statistics, stage);
    streams_[i].prefix_size = streams[i].prefix_size;
    used_up_.push_back(&streams_[i]);
  }
}

std::string_view StreamMerge::Stream::SortKey() const {
  const std::string_view key = rows.Key(next_row);
  return key.substr(std::min(prefix_size, key.size()));  // Phoenix may have dropped a separator.
}

std::optional<plan::Page> StreamMerge::Next() {
  if (streams_.size() == 1) return Fetch(streams_.front());
  RefillAll();
  if (heap_.empty()) return std::nullopt;
  plan::Page page;
  for (size_t i = 0; i < cells_per_row_; ++i) page.mutable_rows()->add_cells();
  // It is handed over in parts, so that it is never a second copy of all the streams' pages.
  for (size_t rows = 0; used_up_.empty() && rows < heap_.front()->rows.size(); ++rows) {
    std::ranges::pop_heap(heap_, std::cref(comes_later_));
    Stream& first = *heap_.back();
    TakeRow(first, *page.mutable_rows());
    if (first.next_row < first.rows.size()) {
      std::ranges::push_heap(heap_, std::cref(comes_later_));
    } else {
      heap_.pop_back();
      used_up_.push_back(&first);
    }
  }
  return page;
}

std::optional<plan::Page> StreamMerge::Fetch(Stream& stream) {
  std::optional<plan::Page> page = stream.scheduler->Next();
  if (page) on_page_(*page);
  return page;
}

// Returns false at the stream's end.
bool StreamMerge::Refill(Stream& stream) {
  while (stream.next_row == stream.rows.size()) {
    stream.rows = {};
    stream.next_row = 0;
    std::optional<plan::Page> page = Fetch(stream);
    if (!page) return false;
    stream.page = std::move(*page);
    stream.rows = PageRows(stream.page.rows(), cells_per_row_);
  }
  return true;
}

void StreamMerge::RefillAll() {
  for (; !used_up_.empty(); used_up_.pop_front()) {
    for (size_t i = 0; i < std::min(parallel_starts_, used_up_.size()); ++i) {
      used_up_[i]->scheduler->Start();
    }
    if (!Refill(*used_up_.front())) continue;
    heap_.push_back(used_up_.front());
    std::ranges::push_heap(heap_, std::cref(comes_later_));
  }
}

void StreamMerge::TakeRow(Stream& stream, plan::Rows& rows) const {
  const size_t row = stream.next_row++;
  AppendString(*rows.mutable_keys(), stream.rows.Key(row));
  rows.mutable_handed_back()->push_back(stream.rows.IsHandedBack(row) ? 1 : 0);
  for (size_t cell = 0; cell < cells_per_row_; ++cell) {
    AppendString(*rows.mutable_cells(static_cast<int>(cell)), stream.rows.Cell(row, cell));
  }
}

}  // namespace hbase_fdw
