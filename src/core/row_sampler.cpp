#include "core/row_sampler.h"

#include <algorithm>
#include <deque>
#include <iterator>
#include <utility>

#include "client/bytes.h"
#include "core/range_set.h"

namespace hbase_fdw {
namespace {

constexpr size_t kMaxSampledRegions = 64;
constexpr size_t kPlaces = 32;  // how many a sample aims to come from
constexpr size_t kMaxBytes = 64U << 20U;
constexpr size_t kBytesPerCall = 1U << 20U;
// A call for a row in pieces gets up to the square of this many cells.
constexpr uint32_t kPiecesOfWideRow = 64;

// Above `low`, and not above `high`, which is greater.
std::string Midpoint(const std::string& low, const std::string& high) {
  const size_t shared = std::ranges::mismatch(low, high).in1 - low.begin();
  const auto number_after = [&](std::string key) {
    key.resize(shared + sizeof(uint64_t));
    return ReadBigEndian<uint64_t>(std::string_view(key).substr(shared));
  };
  std::string middle = low.substr(0, shared);
  AppendBigEndian(middle, number_after(high) - (number_after(high) - number_after(low)) / 2);
  return std::min(middle, high);
}

// One call, to the region in which the scan starts. `end` is set to where that region ends.
RowPage ScanOneRegion(Cluster& cluster, const std::string& table, const ScanOptions& wanted,
                      std::string* end = nullptr) {
  return WithRetries(cluster.transport(), Stage::kStarting, [&] {
    const std::shared_ptr<const RegionMap> map = cluster.Regions(table);
    const Region& region =
        wanted.reversed ? map->Below(wanted.range.stop) : map->Holding(wanted.range.start);
    ScanOptions options = wanted;
    options.range = Overlap(wanted.range, region.keys);
    options.max_bytes = kBytesPerCall;
    options.cache_blocks = false;
    if (end != nullptr) *end = region.keys.stop;
    try {
      return cluster.transport().Await(*cluster.transport().StartScan(region, std::move(options)));
    } catch (const CallError& failure) {
      cluster.NoteFailure(*map, failure);
      throw;
    }
  });
}

class Sampler {
 public:
  Sampler(Cluster& cluster, const SampleRequest& request) : cluster_(cluster), request_(request) {
    for (const std::string& family : request.families) cells_.columns[family];
  }

  SampleSummary Run(const std::function<void(const RowPage&)>& take) {
    ChooseRegions();
    const size_t share = std::max<size_t>(request_.rows / std::max(kPlaces, unread_.size()), 1);
    while (!unread_.empty() && summary_.rows < request_.rows && bytes_ < kMaxBytes) {
      const RowPage page = ReadFront(std::min(share, request_.rows - summary_.rows));
      for (size_t i = 0; i < page.cells.size(); ++i) {
        if (i == 0 || page.cells[i].row != page.cells[i - 1].row) ++summary_.rows;
      }
      for (const auto& buffer : page.buffers) bytes_ += buffer->size();
      take(page);
    }
    return summary_;
  }

 private:
  struct Unread {
    KeyRange keys;
    bool is_begun = false;
  };

  // Of many regions, neighbours are taken together.
  void ChooseRegions() {
    std::vector<std::string> starts;
    const std::shared_ptr<const RegionMap> map = cluster_.CurrentRegions(request_.table);
    for (const Region& region : map->regions()) {
      const KeyRange keys = Overlap(region.keys, request_.keys);
      if (!keys.IsEmpty()) starts.push_back(keys.start);
    }
    const size_t count = std::min({starts.size(), kMaxSampledRegions, request_.rows});
    starts.push_back(request_.keys.stop);
    const auto start_of = [&](size_t i) { return starts[i * (starts.size() - 1) / count]; };
    for (size_t i = 0; i < count; ++i) unread_.push_back({{start_of(i), start_of(i + 1)}});
  }

  RowPage ReadFront(size_t rows) {
    Unread unread = std::move(unread_.front());
    unread_.pop_front();
    const KeyRange keys = unread.is_begun ? SplitOffUpperHalf(unread.keys) : unread.keys;
    ScanOptions options;
    options.range = keys;
    options.cells = cells_;
    options.max_rows = static_cast<uint32_t>(rows);
    options.splits_rows = true;
    std::string region_end;
    RowPage page = ScanOneRegion(cluster_, request_.table, options, &region_end);
    if (page.ends_within_row) ReadRestOfRow(page);
    const KeyRange rest{page.last_key ? KeyAfter(*page.last_key) : region_end, keys.stop};
    if (!rest.start.empty() && !rest.IsEmpty())
      unread_.push_back({rest, page.last_key.has_value()});
    return page;
  }

  // Keys fill little of the space between two bounds, so the middle is taken between real ones.
  KeyRange SplitOffUpperHalf(const KeyRange& keys) {
    ScanOptions options;
    options.range = keys;
    options.reversed = true;
    options.cells = cells_;
    options.cells.filter = filters::AllOf({filters::FirstCellOfRow(), filters::WithoutValues()});
    options.max_rows = 1;
    const RowPage last = ScanOneRegion(cluster_, request_.table, options);
    if (last.cells.empty() || last.cells.front().row <= keys.start) return keys;
    const std::string middle = Midpoint(keys.start, std::string(last.cells.front().row));
    unread_.push_back({{keys.start, middle}, true});
    return {middle, keys.stop};
  }

  // Replaces the page's last row by as much of each of its families as one call can hold.
  void ReadRestOfRow(RowPage& page) {
    std::erase_if(page.cells, [&](const Cell& cell) { return cell.row == *page.last_key; });
    page.ends_within_row = false;
    ScanOptions options;
    options.range = {*page.last_key, KeyAfter(*page.last_key)};
    options.cells = cells_;
    options.max_rows = kPiecesOfWideRow;
    options.splits_rows = true;
    std::vector<Filter> other_families;
    while (true) {
      RowPage piece = ScanOneRegion(cluster_, request_.table, options);
      std::ranges::copy(piece.cells, std::back_inserter(page.cells));
      std::ranges::move(piece.buffers, std::back_inserter(page.buffers));
      if (!piece.ends_within_row) return;
      summary_.cut_families.emplace(piece.cells.back().family);
      std::set<std::string_view> families;
      for (const Cell& cell : piece.cells) families.insert(cell.family);
      for (const auto family : families) other_families.push_back(filters::Family(family, false));
      options.cells.filter = filters::AllOf(other_families);
    }
  }

  Cluster& cluster_;
  const SampleRequest& request_;
  CellSelection cells_;
  std::deque<Unread> unread_;
  SampleSummary summary_;
  size_t bytes_ = 0;
};

}  // namespace

SampleSummary SampleRows(Cluster& cluster, const SampleRequest& request,
                         const std::function<void(const RowPage&)>& take) {
  return Sampler(cluster, request).Run(take);
}

bool MayReadColumn(Cluster& cluster, const std::string& table, const std::string& family,
                   const std::string& qualifier) {
  const std::string any_key(1, '\0');
  ScanOptions options;
  options.range = {any_key, KeyAfter(any_key)};
  options.cells.columns[family] = {qualifier};
  options.max_rows = 1;
  try {
    ScanOneRegion(cluster, table, options);
  } catch (const Error& error) {
    if (error.state() != sqlstate::kInsufficientPrivilege) throw;
    return false;
  }
  return true;
}

}  // namespace hbase_fdw
