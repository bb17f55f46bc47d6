// What the region-level logic needs from a way of talking to HBase.
//
// A transport makes single attempts, and reports their failure as a CallError. Calls advance only
// inside Wait(), all of them together, whoever started them.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "client/call_error.h"
#include "client/cell_selection.h"
#include "client/cluster_options.h"
#include "client/key_range.h"
#include "client/master.h"
#include "client/region_map.h"
#include "client/row_page.h"
#include "client/row_write.h"

namespace hbase_fdw {

using Duration = std::chrono::steady_clock::duration;

// A call in flight. Destroying it drops the call, without waiting. It must not outlive its
// transport.
template <class T>
class Call {
 public:
  virtual ~Call() = default;

  // Never waits. Empty until the call ends; then it yields the result, or throws, once.
  virtual std::optional<T> Poll() = 0;
};

template <class T>
using CallPointer = std::unique_ptr<Call<T>>;

// The same call, with its result passed through `convert`.
template <class T, class Convert, class Result = std::invoke_result_t<Convert, T>>
CallPointer<Result> Then(CallPointer<T> call, Convert convert) {
  class Converted final : public Call<Result> {
   public:
    Converted(CallPointer<T> source, Convert function)
        : source_(std::move(source)), function_(std::move(function)) {}

    std::optional<Result> Poll() override {
      std::optional<T> value = source_->Poll();
      if (!value) return std::nullopt;
      return function_(std::move(*value));
    }

   private:
    CallPointer<T> source_;
    Convert function_;
  };
  return std::make_unique<Converted>(std::move(call), std::move(convert));
}

struct ScanOptions {
  KeyRange range;  // within the region
  bool reversed = false;
  CellSelection cells;
  uint32_t max_rows = 0;
  uint64_t max_bytes = 0;  // exceeded by as much as it takes to finish a row
  bool cache_blocks = true;
  bool counts_rows = false;  // give rows_examined, since the filter drops rows
  // A row larger than a page may come in pieces. The filter must not judge whole rows.
  bool splits_rows = false;
  // To go on within such a row, which is then the whole range. Without its scanner, the row is read
  // from its start again.
  std::optional<CellPlace> after;
  std::optional<OpenScanner> scanner;
  // While a page takes several replies, it is called with each one's first cell. It may throw, or
  // drop some of the new cells, but must leave one of each row.
  std::function<void(RowPage&, size_t)> on_more_cells;
};

// A row with a condition has one of these to itself.
struct RegionWrites {
  const Region* region;
  std::vector<const RowWrite*> rows;
};

struct WriteOutcome {
  std::optional<CallError> failure;  // of any of the rows
  bool condition_held = true;
};

// One for each RegionWrites.
using WriteOutcomes = std::vector<WriteOutcome>;

struct Increment {
  std::string key;
  std::string family;
  std::string qualifier;
  int64_t amount = 0;
  uint64_t nonce = 0;  // by which a server knows a repeated request
};

struct RegionFiles {
  size_t count = 0;
  uint64_t last_major_compaction = 0;  // by the server's clock
  bool is_compacting = false;
  bool can_split = false;
};

class Transport {
 public:
  virtual ~Transport() = default;

  [[nodiscard]] virtual const ClusterOptions& options() const = 0;

  // The clock of every timeout: the time spent in Wait(). It stands still while PostgreSQL works
  // or a cursor lies idle, so a reply that nobody was there to read is not late.
  [[nodiscard]] virtual Duration TimeWaited() const = 0;
  // Returns when any call may have ended, and after `limit` at the latest.
  virtual void Wait(Duration limit) = 0;
  // Whether any call has yet to leave this process whole.
  [[nodiscard]] virtual bool IsSending() const = 0;
  // As Wait(), but it also returns when there is no more to send.
  virtual void WaitToSend() = 0;

  // Ends well if an HBase server answers at the address within connect_timeout.
  virtual CallPointer<std::monostate> StartPing(const Address& server) = 0;

  // Waits for the answer. Throws if the table is missing or disabled.
  virtual std::vector<Region> ListRegions(const std::string& table) = 0;

  // From a serialized plan::PageRequest to a serialized plan::Page.
  virtual CallPointer<std::string> StartEndpointCall(const Region& region, std::string request) = 0;
  // Both cover at least one row, piece of a row or key, however large it is or long that takes.
  virtual CallPointer<RowPage> StartScan(const Region& region, ScanOptions options) = 0;
  virtual CallPointer<RowPage> StartLookup(const Region& region, std::vector<std::string> keys,
                                           const CellSelection& cells) = 0;
  // The regions are of one table and on one server.
  virtual CallPointer<WriteOutcomes> StartWrites(std::span<const RegionWrites> writes) = 0;
  // Gives the counter's new value.
  virtual CallPointer<int64_t> StartIncrement(const Region& region, const Increment& increment) = 0;

  // These wait for the server's answer. A compaction only joins its queue.
  virtual void RequestMajorCompaction(const Region& region) = 0;
  virtual RegionFiles DescribeFiles(const Region& region) = 0;

  virtual Master& master() = 0;

  // Calls have deadlines of their own, so this wait ends.
  void WaitForCalls() { Wait(options().call_timeout); }

  template <class T>
  T Await(Call<T>& call) {
    while (true) {
      if (std::optional<T> result = call.Poll()) return std::move(*result);
      WaitForCalls();
    }
  }

  void SleepUntil(Duration time) {
    while (TimeWaited() < time) Wait(time - TimeWaited());
  }
};

}  // namespace hbase_fdw
